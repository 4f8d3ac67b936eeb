import type { Command } from 'commander';
import { toPng } from '../formats/picture/png.ts';
import { toSvg } from '../formats/picture/svg.ts';
import { STATE } from '../grid/state.ts';
import type { NoPathReason } from '../planner/route.ts';
import { isVehicleRoute } from '../routes/resample.ts';
import { smooth } from '../routes/smooth/index.ts';
import {
  type EndFlags,
  toNumber,
  withAgentFlags,
  withAlgorithmFlags,
  withEnds,
  withMapFlags,
  withPlugInFlag,
  withQueryFlags,
  withVehicleFlags,
} from './flags.ts';
import { type MapFile, openMap } from './map-file.ts';
import { checkExtension, writeOut } from './out-file.ts';
import { EXIT_NO_PATH, print, tell, tidy, toCsv } from './output.ts';
import { type AnyRoute, coordinatesOf, makeRouter, toPoint } from './planners.ts';
import { loadPlugIns } from './plug-ins.ts';
import { sketch } from './sketch.ts';
import { directionsOf, drive, isVehicle } from './vehicle.ts';

const EXPLANATIONS: Record<NoPathReason, string> = {
  'start-outside': 'the start is off the map',
  'start-blocked': 'the agent does not fit at the start',
  'goal-outside': 'the goal is off the map',
  'goal-blocked': 'the agent does not fit at the goal',
  unreachable: 'no way leads from the start to the goal',
  'no-room': 'a disc as wide as the vehicle gets there, but the search has found no way for the vehicle itself',
  'too-far': 'every way costs more than --max-cost',
};

export function addPathCommand(program: Command): void {
  const command = withEnds(program.command('path').description('plan one path').argument('<map>'))
    .option(
      '--turn-radius <distance>',
      `round the corners into arcs of this radius; or a vehicle's tightest turn`,
      toNumber,
    )
    .option('--start-yaw <radians>', 'with --turn-radius, leave at this heading', toNumber)
    .option('--goal-yaw <radians>', 'with --turn-radius, arrive at this heading', toNumber)
    .option('--json', 'print the route as JSON')
    .option('--out <file>', 'also write it as .svg, .png, .csv or .json');
  withMapFlags(withPlugInFlag(withAlgorithmFlags(withVehicleFlags(withAgentFlags(withQueryFlags(command)))))).action(
    run,
  );
}

async function run(file: string, flags: EndFlags): Promise<void> {
  const map = await openMap(file, flags);
  const extension =
    flags.out === undefined
      ? undefined
      : checkExtension(flags.out, map.dimensions === 2 ? ['.svg', '.png', '.csv', '.json'] : ['.csv', '.json']);
  const { route, radius } = isVehicle(map, flags) ? { route: drive(map, flags), radius: 0 } : await walk(map, flags);
  const json = `${JSON.stringify(route)}\n`;

  if (flags.out !== undefined) {
    let content: string | Uint8Array = json;
    if (extension === '.csv') content = toCsv(tableOf(route, map));
    else if (extension !== '.json' && map.dimensions === 2)
      content = (extension === '.svg' ? toSvg : toPng)(map, route, { radius });
    writeOut(flags.out, content);
  }
  for (const note of map.notes) tell('note', note);
  if (route.status === 'no-path') process.exitCode = EXIT_NO_PATH;
  await print(
    flags.json
      ? json
      : (map.dimensions === 2 ? sketch(map.grid, route.path) : '') + describe(route, flags.to.length, map),
  );
}

/** Plans for a point, a disc or a sphere. Returns the route, and the agent's radius for pictures. */
async function walk(map: MapFile, flags: EndFlags): Promise<{ route: AnyRoute; radius: number | undefined }> {
  const router = makeRouter(map, flags, await loadPlugIns(flags.plugin));
  const goals = flags.to.map((goal) => toPoint(map, goal, flags.cells));
  const { turnRadius, startYaw, goalYaw, yawWithin } = flags;
  if (turnRadius === undefined && (startYaw ?? goalYaw) !== undefined)
    throw new Error('--start-yaw and --goal-yaw need --turn-radius.');
  if (yawWithin !== undefined) throw new Error('--yaw-within is for a vehicle. Give it a --footprint.');
  const route = router.route(toPoint(map, flags.from, flags.cells), goals);
  const { planner } = router;
  return {
    route: planner && turnRadius !== undefined ? smooth(planner, route, { turnRadius, startYaw, goalYaw }) : route,
    radius: planner?.radius,
  };
}

function tableOf(route: AnyRoute, map: MapFile): (string | number)[][] {
  if (!isVehicleRoute(route)) return [['x', 'y', 'z'].slice(0, map.dimensions), ...route.path.map(coordinatesOf)];
  return [['x', 'y', 'yaw', 'reverse'], ...route.path.map(({ x, y, yaw, reverse }) => [x, y, yaw, String(reverse)])];
}

function extentOf(map: MapFile): string {
  if (map.dimensions === 3) return '';
  const { origin, width, height } = map.grid;
  const { transform } = map.grid[STATE];
  const far = transform.toWorld(width, height);
  return `, which reaches from ${tidy(origin.x)},${tidy(origin.y)} to ${tidy(far.x)},${tidy(far.y)}`;
}

function describe(route: AnyRoute & { tightestTurn?: number }, goals: number, map: MapFile): string {
  if (route.status === 'no-path') {
    const hint = route.reason.endsWith('outside') ? extentOf(map) : '';
    return `no path (${route.reason}): ${EXPLANATIONS[route.reason]}${hint}\n`;
  }
  const figures = [
    ...(goals > 1 ? [`goal ${route.goalIndex + 1} of ${goals}`] : []),
    `length ${tidy(route.length)}`,
    ...(tidy(route.cost) === tidy(route.length) ? [] : [`cost ${tidy(route.cost)}`]),
    route.tightestTurn !== undefined && route.turns > 0
      ? `tightest turn ${tidy(route.tightestTurn)}`
      : `${route.turns} turn${route.turns === 1 ? '' : 's'}`,
  ];
  if (isVehicleRoute(route)) {
    figures.push(`${route.cusps} change${route.cusps === 1 ? '' : 's'} of gear`);
    return `${route.status}: ${figures.join(', ')} (${route.algorithm})\n${directionsOf(route.path)}`;
  }
  const points = route.path.map((point) =>
    coordinatesOf(point)
      .map((value) => tidy(value))
      .join(),
  );
  return `${route.status}: ${figures.join(', ')} (${route.algorithm})\n${points.join(' → ')}\n`;
}
