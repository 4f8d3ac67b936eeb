// Explores a ROS map with a simulated scanner, by the manual's recipe: tsx explore.ts <map.yaml> <x,y>
import { Planner, type Point, resample } from 'anyangle';
import { fromOccupancyGrid, updateOccupancyGrid } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';

/** In metres: the robot's radius, its scanner's range, how near it goes to the frontier, and how far it drives between scans. */
const [RADIUS, RANGE, NEAR, STRIDE] = [0.22, 5, 1, 1];
const BEAMS = 720;

const [file, start] = process.argv.slice(2);
const truth = (await loadMap(file)).grid;
const { width, height, cellSize, origin, rotation } = truth;
const orientation = { x: 0, y: 0, z: Math.sin(rotation / 2), w: Math.cos(rotation / 2) };
const message = {
  info: { width, height, resolution: cellSize, origin: { position: origin, orientation } },
  data: new Int8Array(width * height).fill(-1),
};
const map = fromOccupancyGrid(message);
const { grid } = map;
const [laser, planner] = [new Planner(truth), new Planner(grid, { radius: RADIUS })];

/** Stands in for the scanner and for SLAM. */
function scanFrom(from: Point): void {
  for (let beam = 0; beam < BEAMS; beam++) {
    const angle = (2 * Math.PI * (beam + 0.5)) / BEAMS;
    const to = { x: from.x + RANGE * Math.cos(angle), y: from.y + RANGE * Math.sin(angle) };
    const hit = laser.raycast(from, to);
    for (const { col, row } of truth.cellsAlong([from, hit?.point ?? to])) message.data[row * width + col] = 0;
    const { col = -1, row = -1 } = hit?.cell ?? {};
    if (col >= 0 && col < width && row >= 0 && row < height) message.data[row * width + col] = 100;
  }
  updateOccupancyGrid(map, message);
}

const cells = [...message.data.keys()];
const centerOf = (cell: number): Point => grid.center(cell % width, Math.floor(cell / width));
const visited = new Set<number>();

/** The free cells beside unknown ones, but for those that it has been to already. */
function frontier(): number[] {
  const { unknown } = map;
  return cells.filter((cell) => {
    const [col, row] = [cell % width, Math.floor(cell / width)];
    if (grid.isBlocked(col, row) || visited.has(cell)) return false;
    const beside = [cell - width, cell + width, col > 0 ? cell - 1 : -1, col + 1 < width ? cell + 1 : -1];
    return beside.some((other) => unknown?.[other]);
  });
}

const first: Point = { x: Number(start.split(',')[0]), y: Number(start.split(',')[1]) };
let [robot, metres] = [first, 0];
scanFrom(robot);
for (let goals = frontier(); goals.length > 0; goals = frontier()) {
  const route = planner.findPath(robot, goals.map(centerOf), { within: NEAR, sight: grid });
  if (route.status === 'no-path') break;
  for (robot of resample(route, STRIDE).slice(1)) scanFrom(robot);
  const goal = centerOf(goals[route.goalIndex]);
  const isNear = ({ x, y }: Point): boolean => Math.hypot(x - goal.x, y - goal.y) <= 2 * RADIUS;
  for (const cell of goals) if (isNear(centerOf(cell))) visited.add(cell);
  metres += route.length;
}

const judge = new Planner(truth, { radius: RADIUS });
const reachable = cells.filter((cell) => judge.connected(first, centerOf(cell)));
const seen = reachable.filter((cell) => message.data[cell] === 0).length / reachable.length;
console.log(`Saw ${(100 * seen).toFixed(1)}% of what can be reached, in ${metres.toFixed(0)} m.`);
