import type { Command } from 'commander';
import { planFleet } from '../fleet/plan.ts';
import type { Schedule } from '../fleet/schedule.ts';
import type { FleetTrip } from '../fleet/trips.ts';
import { naming } from '../formats/files.ts';
import { toFleetSvg } from '../formats/picture/fleet.ts';
import { messageOf } from '../formats/reading.ts';
import { checkAtLeast, checkInteger, checkPositive } from '../grid/check.ts';
import { STATE } from '../grid/state.ts';
import { type Flags, toNumber, withAgentFlags, withMapFlags } from './flags.ts';
import { type FlatMap, openMap } from './map-file.ts';
import { checkExtension, refuseToOverwrite, writeOut } from './out-file.ts';
import {
  EXIT_BAD_INPUT,
  EXIT_NO_PATH,
  oneLine,
  print,
  printRecords,
  tell,
  tidy,
  toCsv,
  withProgress,
} from './output.ts';
import { makePlanner } from './planners.ts';
import { type Job, readJobs } from './query-file.ts';

/** The default radius of a robot, in cells. With no radius, robots would be points and pass through each other. */
const USUAL_RADIUS = 0.4;

export function addFleetCommand(program: Command): void {
  const command = program
    .command('fleet')
    .description('plan timed paths for many robots, on which no two touch (default radius: 0.4 cells)')
    .argument('<map>')
    .argument(
      '<queries>',
      `each robot's trip: a MovingAI scenario, or a CSV file of start_x, start_y, goal_x, goal_y, which may also have speed, start_time and radius`,
    )
    .option('--speed <distance>', `in the map's units a second`, toNumber, 1)
    .option('--slack <seconds>', 'keep apart even if a robot runs this late', toNumber, 0)
    .option('--first <count>', 'plan only this many rows, from the first on', toNumber)
    .option('--cells', `read coordinates as cell indices, and use those cells' centres`)
    .option('--json', 'print the schedules as JSON')
    .option('--out <file>', 'also write them as .csv, .json, or an .svg that plays the plan');
  withMapFlags(withAgentFlags(command)).action(run);
}

async function run(
  mapFile: string,
  queryFile: string,
  flags: Flags & { speed: number; slack: number; first?: number },
): Promise<void> {
  const extension = flags.out === undefined ? undefined : checkExtension(flags.out, ['.svg', '.csv', '.json']);
  checkPositive('--speed', flags.speed);
  checkAtLeast('--slack', flags.slack, 0);
  if (flags.first !== undefined) checkInteger('--first', flags.first, 1, 1e9);
  await refuseToOverwrite(flags.out, () => [queryFile], 'holds the trips');
  const map = await openMap(mapFile, flags);
  if (map.dimensions === 3) throw new Error('A fleet needs a 2D map.');
  const { radius: given, rule = 'touch' } = { ...map.saved?.[STATE].options, ...flags };
  const radius = flags.radius ?? (given || (rule === 'touch' ? USUAL_RADIUS * map.grid.cellSize : 0));
  const jobs = await readJobs(map, queryFile, flags, true, flags.first);
  // Stop if a row could not be read. The other robots would be planned straight through the missing one.
  if (process.exitCode === EXIT_BAD_INPUT) return;
  const trips = tripsFor(map, jobs, { ...flags, radius }, queryFile);
  for (const note of map.notes) tell('note', note);
  if (trips.some(({ planner }) => planner.radius === 0))
    tell('note', 'Robots with no radius are points, which pass through each other.');
  if (radius !== given && radius > 0 && jobs.some(({ values }) => values?.radius === undefined))
    tell('note', `The robots have a radius of ${tidy(radius)}. Set another with --radius.`);

  const schedules = await withProgress('planning', (onProgress) =>
    planFleet(trips, { slack: flags.slack, onProgress }),
  ).catch((cause: unknown) => {
    const byLine = (_: string, index: string): string => `line ${jobs[Number(index)].line}`;
    throw new Error(messageOf(cause).replace(/trips\[(\d+)\]/g, byLine), { cause });
  });
  const robots = jobs.map(({ line, name }, index) => ({ line, name, ...schedules[index] }));
  if (flags.out !== undefined) {
    const content = extension === '.json' ? `${JSON.stringify(robots)}\n` : undefined;
    writeOut(flags.out, content ?? (extension === '.svg' ? toFleetSvg(map, schedules) : toPointRows(jobs, schedules)));
  }
  const arrivalOf = ({ status, points }: Schedule): number =>
    status === 'found' ? points[points.length - 1].time : NaN;
  const arrivals = schedules.map(arrivalOf).filter(Number.isFinite);
  if (arrivals.length < schedules.length) process.exitCode = EXIT_NO_PATH;
  await printRecords(flags, robots, {
    robot: [({ name }, index) => oneLine(`${index + 1} ${name ?? ''}`)],
    line: [({ line }) => line],
    status: [({ status, reason }) => reason ?? status],
    arrives: [arrivalOf, (time) => tidy(time, 2)],
    waits: [(robot) => (robot.status === 'found' ? waitsOf(robot) : NaN), (time) => tidy(time, 2)],
  });
  if (flags.json) return;
  const sum = arrivals.reduce((a, b) => a + b, 0);
  const last = arrivals.reduce((a, b) => Math.max(a, b), 0);
  const times = `, the last after ${tidy(last, 2)} s. The sum of their times is ${tidy(sum, 2)} s`;
  await print(`${arrivals.length} of ${schedules.length} arrive${arrivals.length > 0 ? times : ''}.\n`);
}

/** A robot's own speed and radius outrank the flags. Robots of one radius share a planner. */
function tripsFor(
  map: FlatMap,
  jobs: Job[],
  flags: Flags & { speed: number; radius: number },
  file: string,
): FleetTrip[] {
  const planners = new Map([[flags.radius, makePlanner(map, flags)]]);
  return jobs.map(({ line, start, goal, values = {} }) =>
    naming(`${file}, line ${line}`, () => {
      const { speed = flags.speed, radius = flags.radius, start_time: startTime = 0 } = values;
      const planner = planners.get(radius) ?? makePlanner(map, { ...flags, radius });
      planners.set(radius, planner);
      return {
        planner,
        start,
        goal,
        speed: checkPositive('speed', speed),
        startTime: checkAtLeast('start_time', startTime, 0),
      };
    }),
  );
}

/** The seconds for which a robot stands before it arrives. */
function waitsOf({ points }: Schedule): number {
  return points.slice(1).reduce((sum, { x, y, time }, index) => {
    const before = points[index];
    return x === before.x && y === before.y ? sum + time - before.time : sum;
  }, 0);
}

function toPointRows(jobs: Job[], schedules: Schedule[]): string {
  const rows = schedules.flatMap(({ status, reason, points }, index) =>
    points.map(({ x, y, time, byLink }) => [index + 1, jobs[index].name, reason ?? status, time, x, y, byLink ? 1 : 0]),
  );
  return toCsv([['robot', 'name', 'status', 'time', 'x', 'y', 'by_link'], ...rows]);
}
