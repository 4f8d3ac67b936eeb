// Explores a ROS map with a simulated scanner, by the manual's recipe: tsx explore.ts <map.yaml> <x,y>
// The robot's own map grows as it sees more. One planner and one keep-out zone serve throughout.
import { Planner, type Point, resample } from 'anyangle';
import { fromOccupancyGrid, updateOccupancyGrid } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';
import { Slam } from './slam.ts';

/** In metres: the robot's radius, how near it goes to the frontier, and how far it drives between scans. */
const RADIUS = 0.22;
const NEAR = 1;
const STRIDE = 1;

const [file, start] = process.argv.slice(2);
const first: Point = { x: Number(start.split(',')[0]), y: Number(start.split(',')[1]) };
const gap = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

const truth = (await loadMap(file)).grid;
const slam = new Slam(truth);
const map = fromOccupancyGrid(slam.scanFrom(first));
const { grid } = map;
const planner = new Planner(grid, { radius: RADIUS });
const keepOut = { x: first.x + 1, y: first.y + 0.5, radius: 0.3 };
grid.addZone({ circle: keepOut });

/** The goals that it has been to. They are points, since a cell's indices change as the map grows. */
const visited: Point[] = [];

/** The free cells beside unknown ones, but for those that it has been to already. */
function frontier(): Point[] {
  const { width, height } = grid;
  const isUnknown = (col: number, row: number): boolean => map.unknown?.[row * width + col] === 1;
  const points: Point[] = [];
  for (let row = 1; row < height - 1; row++) {
    for (let col = 1; col < width - 1; col++) {
      const isEdge = [-1, 1].some((step) => isUnknown(col + step, row) || isUnknown(col, row + step));
      if (isEdge && !grid.isBlocked(col, row)) points.push(grid.center(col, row));
    }
  }
  return points.filter((point) => visited.every((goal) => gap(goal, point) > 2 * RADIUS));
}

let robot = first;
let metres = 0;
let growths = 0;
let trespasses = 0;
for (let goals = frontier(); goals.length > 0; goals = frontier()) {
  const route = planner.findPath(robot, goals, { within: NEAR, sight: grid });
  if (route.status === 'no-path') break;
  for (robot of resample(route, STRIDE).slice(1)) {
    const cells = grid.width * grid.height;
    updateOccupancyGrid(map, slam.scanFrom(robot));
    if (grid.width * grid.height > cells) growths++;
    if (gap(robot, keepOut) < keepOut.radius + RADIUS) trespasses++;
  }
  visited.push(goals[route.goalIndex]);
  metres += route.length;
}

const judge = new Planner(truth, { radius: RADIUS });
const centres = Array.from({ length: truth.width * truth.height }, (_, cell) =>
  truth.center(cell % truth.width, Math.floor(cell / truth.width)),
);
const reachable = centres.filter((centre) => judge.connected(first, centre));
const seen = reachable.filter((centre) => grid.costAt(centre) < Infinity).length / reachable.length;
console.log(
  `Saw ${(100 * seen).toFixed(1)}% of what can be reached, in ${metres.toFixed(0)} m. The map grew ${growths} times, and the robot entered the keep-out zone ${trespasses} times.`,
);
