// Single queries with a radius, beside Recast and Detour in WebAssembly.
import { type Grid, Planner, type Point } from 'anyangle';
import { init, NavMeshQuery } from 'recast-navigation';
import { generateTiledNavMesh } from 'recast-navigation/generators';
import { type BenchMap, centred, type Query, spread } from '../maps.ts';
import { asking, race, sum, timed, warm } from '../measure.ts';
import { byMap, printByMap } from '../report.ts';

/** Recast erodes by whole voxels, which are this share of a cell. The radius is one voxel. */
export const VOXEL = 1 / 3;

export async function recast(maps: BenchMap[]): Promise<void> {
  await init();
  printByMap('Beside recast-navigation, with a radius of a third of a cell', byMap(maps, measure));
}

/** Two triangles for each run of free cells in a row. Its z is our y. */
function floorOf(grid: Grid): [positions: number[], indices: number[]] {
  const [positions, indices]: number[][] = [[], []];
  for (let row = 0; row < grid.height; row++) {
    for (let left = 0, col = 0; col <= grid.width; col++) {
      if (col < grid.width && !grid.isBlocked(col, row)) continue;
      if (col > left) {
        indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => positions.length / 3 + corner));
        positions.push(left, 0, row, left, 0, row + 1, col, 0, row + 1, col, 0, row);
      }
      left = col + 1;
    }
  }
  return [positions, indices];
}

/** Builds Recast's mesh for a grid. Call `init` first. */
export function detourOn(grid: Grid): { ask: (query: Query) => number; meshMs: number; destroy: () => void } {
  const floor = floorOf(grid);
  const config = {
    cs: VOXEL,
    ch: 0.2,
    walkableRadius: 1,
    tileSize: 128,
    minRegionArea: 0,
    maxSimplificationError: 0.5,
  };
  const { result: mesh, ms: meshMs } = timed(() => generateTiledNavMesh(...floor, config));
  if (!mesh.success) throw new Error(mesh.error);
  const detour = new NavMeshQuery(mesh.navMesh, { maxNodes: 65535 });
  const limits = { maxPathPolys: 4096, maxStraightPathPoints: 4096 };
  const inSpace = ({ x, y }: Point): { x: number; y: number; z: number } => ({ x, y: 0, z: y });
  const ask = ({ start, goal }: Query): number => {
    const { path } = detour.computePath(inSpace(start), inSpace(goal), limits);
    const end = path.at(-1);
    if (!end || Math.hypot(end.x - goal.x, end.z - goal.y) > 1) return Infinity;
    return sum(path.slice(1).map(({ x, z }, index) => Math.hypot(x - path[index].x, z - path[index].z)));
  };
  const destroy = (): void => {
    detour.destroy();
    mesh.navMesh.destroy();
  };
  return { ask, meshMs, destroy };
}

function measure({ grid, queries: all }: BenchMap): Record<string, number> {
  const { ask: theirs, meshMs, destroy } = detourOn(grid);
  const queries = spread(all, 100).map(({ start, goal }) => ({ start: centred(start), goal: centred(goal) }));
  const planner = new Planner(grid.clone(), { radius: VOXEL });
  const firstMs = timed(() => asking(planner)(queries[0])).ms;
  const scores = race({ ours: warm(planner, queries), theirs }, queries);
  destroy();
  const [ours, others] = [scores.ours, scores.theirs].map(({ lengths }) =>
    lengths.filter((_, index) => scores.theirs.lengths[index] + scores.ours.lengths[index] < Infinity),
  );
  return {
    'default µs': 1000 * scores.ours.ms,
    'Detour µs': 1000 * scores.theirs.ms,
    'faster ×': scores.theirs.ms / scores.ours.ms,
    'our set-up ms': firstMs,
    'its mesh ms': meshMs,
    'it finds, %': (100 * others.length) / scores.ours.lengths.filter(Number.isFinite).length,
    'it is longer, %': 100 * (sum(others) / sum(ours) - 1),
  };
}
