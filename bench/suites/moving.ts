// Worlds that move: what a reframe costs, and what it takes to keep a volume up to date.
import { Grid, Planner } from 'anyangle';
import { VoxelGrid } from 'anyangle/3d';
import { caves, robotQueries } from '../maps.ts';
import { medianMs as medianOf } from '../measure.ts';
import { figure, printTable } from '../report.ts';
import { roads } from '../terrains.ts';

const ZONES = 20;
const RAYS = 100_000;

const medianMs = (work: () => unknown): number => medianOf(work, 15);

function reframeRow(name: string, source: Grid): string[] {
  const side = source.width;
  const costs = Float64Array.from({ length: side * side }, (_, cell) =>
    source.getCost(cell % side, Math.floor(cell / side)),
  );
  const cost = (col: number, row: number): number => costs[row * side + col];
  const grid = new Grid(side, side);
  const planner = new Planner(grid);
  const [{ start, goal }] = robotQueries(source, 0, 1);
  const reframe = (): void => {
    grid.reframe(side, side, cost);
  };
  const withQuery = medianMs(() => {
    reframe();
    return planner.findPath(start, goal);
  });
  const fromCosts = medianMs(() => Grid.fromCosts(side, side, cost));
  const plain = medianMs(reframe);
  for (let zone = 0; zone < ZONES; zone++)
    grid.addZone({ rect: { x: (zone * side) / ZONES, y: side / 2, width: 3, height: 3 } });
  return [
    name,
    ...[fromCosts, plain / fromCosts, medianMs(reframe) / fromCosts, withQuery].map((value) => figure(value)),
  ];
}

export function moving(): void {
  printTable(
    'A reframe',
    ['map', 'fromCosts, ms', 'reframe ×', `with ${ZONES} zones ×`, 'reframe and a query, ms'],
    [96, 512, 2048].flatMap((side) => [
      reframeRow(`${side}², even`, caves(side)),
      reframeRow(`${side}², costs`, roads(caves(side))),
    ]),
  );
  const volume = new VoxelGrid(200, 200, 50, { cellSize: 0.1 });
  const points = new Float64Array(3 * RAYS);
  for (let ray = 0; ray < RAYS; ray++)
    points.set([10 + 5 * Math.cos(ray), 10 + 5 * Math.sin(ray), (5 * ray) / RAYS], 3 * ray);
  const ms = medianMs(() => volume.addScan({ x: 10, y: 10, z: 2 }, points));
  printTable('A scan of 5 m, in voxels of 0.1 m', ['rays', 'ms'], [[String(RAYS), figure(ms)]]);
}
