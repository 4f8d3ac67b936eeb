import { algorithms, type Grid, type Route, savePlanner, Planner } from 'anyangle';
import { costRuns } from './link.ts';
import { plugIns } from './plug-ins.ts';
import { type Entrant, layOut, type Scenario, unknownOf, zoneOf } from './scenario.ts';

const FACTORIES: Record<keyof typeof algorithms, string> = {
  'visibility-graph': 'visibilityGraph',
  'portal-graph': 'portalGraph',
  theta: 'thetaStar',
  'lazy-theta': 'lazyThetaStar',
  'strict-theta': 'strictThetaStar',
  'recursive-strict-theta': 'strictThetaStar',
  'ap-theta': 'apThetaStar',
  'field-d': 'fieldDStar',
  'accelerated-astar': 'acceleratedAStar',
  anya: 'anya',
  'astar-smoothed': 'smoothedAStar',
  astar: 'aStar',
  jps: 'jumpPoint',
  dijkstra: 'dijkstra',
  bfs: 'breadthFirst',
};

export interface Download {
  name: string;
  content: string | Uint8Array;
}

const code = (value: unknown): string =>
  JSON.stringify(value)
    .replace(/"(\w+)":/g, ' $1: ')
    .replaceAll('"', `'`)
    .replace(/([^{])}/g, '$1 }')
    .replace(/} ?}/g, '} }');

/** Nothing if some cost is not a single digit. */
function toRows(grid: Grid): string[] | undefined {
  if (costRuns(grid).some((cost, index) => index % 2 === 0 && !(Number.isInteger(cost) && cost <= 9))) return undefined;
  const letter = (cost: number): string => {
    if (cost === Infinity) return '#';
    return cost === 1 ? '.' : String(cost);
  };
  return Array.from({ length: grid.height }, (_, row) =>
    Array.from({ length: grid.width }, (_, col) => letter(grid.getCost(col, row))).join(''),
  );
}

function frameOf({ cellSize, origin, rotation, yUp }: Grid): object | undefined {
  const frame = {
    ...(cellSize !== 1 && { cellSize }),
    ...((origin.x !== 0 || origin.y !== 0) && { origin }),
    ...(rotation !== 0 && { rotation }),
    ...(yUp && { yUp }),
  };
  return Object.keys(frame).length > 0 ? frame : undefined;
}

/** Plain text where that loses nothing, and otherwise a saved planner. */
export async function mapFile({ grid, lanes = [] }: Scenario): Promise<Download> {
  const rows = frameOf(grid) || grid.links.length + lanes.length > 0 ? undefined : toRows(grid);
  return rows
    ? { name: 'map.txt', content: `${rows.join('\n')}\n` }
    : { name: 'map.anyangle', content: savePlanner(new Planner(await withUnknownSpace(grid, lanes))) };
}

/**
 * A grid saves its unknown space only if a ROS reader made it, and a grid from a link was not made that way.
 * So this rebuilds the grid from an occupancy message.
 */
async function withUnknownSpace(grid: Grid, lanes: Scenario['lanes']): Promise<Grid> {
  const unknown = unknownOf.get(grid);
  if (!unknown) return grid;
  const { fromOccupancyGrid } = await import('anyangle/formats');
  const { width, height, cellSize, origin, rotation } = grid;
  const orientation = { x: 0, y: 0, z: Math.sin(rotation / 2), w: Math.cos(rotation / 2) };
  const info = { width, height, resolution: cellSize, origin: { position: { ...origin, z: 0 }, orientation } };
  const copy = fromOccupancyGrid({ info, data: Int8Array.from(unknown, (cell) => -cell) }).grid;
  for (let row = 0; row < height; row++)
    for (let col = 0; col < width; col++) copy.setCost(col, row, grid.getCost(col, row));
  layOut({ grid: copy, links: grid.links, lanes });
  return copy;
}

export function pathFile(route: Route): Download {
  return { name: 'route.json', content: `${JSON.stringify(route, null, 2)}\n` };
}

export async function pictureFile({ grid, radius }: Scenario, route: Route): Promise<Download> {
  const { toSvg } = await import('anyangle/formats');
  return { name: 'route.svg', content: toSvg({ grid, notes: [], unknown: unknownOf.get(grid) }, route, { radius }) };
}

/** A program that asks the same query. */
export function programFile(
  { grid, start, goal, rule, radius, margin, query, lanes = [] }: Scenario,
  runner: Entrant,
): Download {
  const isPlugIn = plugIns.has(runner.algorithm);
  const factory =
    runner.algorithm === 'default' || isPlugIn ? undefined : FACTORIES[runner.algorithm as keyof typeof algorithms];
  const optional = (value: object | undefined): string => (value && JSON.stringify(value) !== '{}' ? code(value) : '');
  const call = (...parts: string[]): string => parts.filter(Boolean).join(', ');
  const rows = toRows(grid);
  const frame = optional(frameOf(grid));
  const map = rows
    ? [
        `const rows = [`,
        ...rows.map((row) => `  '${row}',`),
        `];`,
        `const grid = Grid.fromRows(${call('rows', frame)});`,
      ]
    : [
        `// Pairs of a cost (0 for a wall) and the number of cells that have it, row by row.`,
        `const runs = ${code(costRuns(grid))};`,
        `const costs = runs.flatMap((cost, at) => (at % 2 === 0 ? Array<number>(runs[at + 1]).fill(cost || Infinity) : []));`,
        `const grid = Grid.fromCosts(${call(`${grid.width}, ${grid.height}, (col, row) => costs[row * ${grid.width} + col]`, frame)});`,
      ];
  const factoryOptions = {
    ...runner.options,
    ...(runner.algorithm === 'recursive-strict-theta' && { recursive: true }),
  };
  const exported = `plugIns[${JSON.stringify(runner.algorithm)}]`;
  const defined = `Object.values(plugIns).flat().find(({ name }) => name === '${runner.algorithm}')`;
  const options = call(
    factory ? `algorithm: ${factory}(${optional(factoryOptions)})` : '',
    isPlugIn ? `algorithm: ${plugIns.get(runner.algorithm)?.supports.save ? exported : defined}` : '',
    `rule: '${rule}'`,
    radius > 0 ? `radius: ${radius}` : '',
    margin ? `margin: ${code(margin)}` : '',
  );
  const lines = [
    `import { ${call('Grid, Planner', factory ?? '')} } from 'anyangle';`,
    ...(isPlugIn ? [`import * as plugIns from './plug-in.js'; // the file that you gave to --plugin`] : []),
    '',
    ...map,
    ...grid.links.map(
      ({ from, to, cost, oneWay }) => `grid.addLink(${call(code(from), code(to), code({ cost, oneWay }))});`,
    ),
    ...lanes.map((lane) => `grid.addZone(${call(...zoneOf(lane).map(code))});`),
    `const planner = new Planner(grid, { ${options} });`,
    `const route = planner.findPath(${call(code(start), code(goal), optional(query))});`,
    'console.log(route.status, route.length, route.path);\n',
  ];
  return { name: 'query.ts', content: lines.join('\n') };
}

export function download({ name, content }: Download): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content as BlobPart]));
  link.download = name;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 10_000);
}
