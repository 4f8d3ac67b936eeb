// Seeded scenes for a crowd. They take the library as an argument, so that other engines can run them too.
import { seeded } from './random.js';

const at = (x, y) => ({ x, y });
const walled = (Grid, width, height, isWall) =>
  Grid.fromCosts(width, height, (col, row) => (isWall(col, row) ? Infinity : 1));

/** Adds units at random in a box, which may make them overlap. They take the planners in turn. */
function scatter(crowd, planners, count, [left, top, width, height], random) {
  return Array.from({ length: count }, (_, index) =>
    crowd.add(planners[index % planners.length], at(left + width * random.next(), top + height * random.next()), {
      speed: 3 + random.next(),
    }),
  );
}

function gathering({ Grid, Planner }, crowd, random, order) {
  const grid = walled(
    Grid,
    90,
    60,
    (col, row) => (col === 40 && (row < 20 || row > 27)) || (col >> 2 === 17 && row >> 2 === 9),
  );
  const units = scatter(
    crowd,
    [0.3, 0.55].map((radius) => new Planner(grid, { radius })),
    300,
    [2, 2, 30, 56],
    random,
  );
  const goal = at(66, 30);
  order(units, goal);
  return { isThere: (unit) => Math.hypot(unit.position.x - goal.x, unit.position.y - goal.y) < 16 };
}

function door({ Grid, Planner }, crowd, random, width, thickness = 1) {
  const grid = walled(Grid, 60, 30, (col, row) => col >= 30 && col < 30 + thickness && (row < 14 || row >= 14 + width));
  const planners = [new Planner(grid, { radius: 0.4 })];
  const [west, east] = [14, 38].map((left) => scatter(crowd, planners, 50, [left, 9, 10, 12], random));
  crowd.moveGroup(west, at(50, 15));
  crowd.moveGroup(east, at(10, 15));
  return { isThere: (unit) => Math.abs(unit.position.x - (west.includes(unit) ? 50 : 10)) < 7 };
}

const SCENES = {
  'a group of 300 of two sizes': (library, crowd, random) =>
    gathering(library, crowd, random, (units, goal) => crowd.moveGroup(units, goal)),
  '300 of two sizes, each sent to one point': (library, crowd, random) =>
    gathering(library, crowd, random, (units, goal) => units.forEach((unit) => unit.moveTo(goal))),
  'two groups through a door': (...args) => door(...args, 2),
  'two groups through a door for one': (...args) => door(...args, 1),
  'two groups through a tunnel for one': (...args) => door(...args, 1, 6),

  'a circle'({ Grid, Planner }, crowd) {
    const planner = new Planner(new Grid(50, 50), { radius: 0.4 });
    const goals = new Map();
    // Each point is the last turned by a hundredth of a circle.
    for (let index = 0, [x, y] = [20, 0]; index < 100; index++) {
      goals.set(crowd.add(planner, at(25 + x, 25 + y), { speed: 3 }), at(25 - x, 25 - y));
      [x, y] = [0.9980267284282716 * x - 0.06279051952931337 * y, 0.06279051952931337 * x + 0.9980267284282716 * y];
    }
    for (const [unit, goal] of goals) unit.moveTo(goal);
    return {
      isThere: (unit) => Math.hypot(unit.position.x - goals.get(unit).x, unit.position.y - goals.get(unit).y) < 1.5,
    };
  },

  'a building dropped on a group'({ Grid, Planner }, crowd, random) {
    const grid = Grid.fromCosts(70, 40, (col, row) => (row >> 1 === 10 ? 0.5 : col >> 3 === 5 && row < 15 ? 2 : 1));
    const units = scatter(
      crowd,
      [0.35, 0.6].map((radius) => new Planner(grid, { radius })),
      100,
      [2, 12, 14, 16],
      random,
    );
    crowd.moveGroup(units, at(58, 20));
    return {
      eachFrame(frame) {
        const { x, y } = units[frame % 100].position;
        if (frame === 150 || frame === 290) grid.addZone({ rect: { x: x - 3, y: y - 3, width: 6, height: 6 } });
      },
      isThere: (unit) => Math.hypot(unit.position.x - 58, unit.position.y - 20) < 12,
    };
  },

  'a chase'({ Grid, Planner }, crowd, random) {
    const grid = walled(Grid, 60, 40, (col, row) => col % 12 < 3 && row % 10 < 6 && col > 3);
    const planner = new Planner(grid, { radius: 0.4 });
    const hounds = scatter(crowd, [planner], 20, [1, 1, 8, 10], random);
    const fox = crowd.add(planner, at(18, 18), { speed: 3.5 });
    fox.moveTo(at(30, 28), { via: [at(55, 8), at(55, 38), at(8, 38)] });
    for (const hound of hounds) hound.moveTo(fox);
    return {
      isThere: ({ position: { x, y } }) =>
        Math.hypot(x - fox.position.x, y - fox.position.y) < 5 && Math.hypot(x - 30, y - 28) < 8,
    };
  },

  stairs({ Grid, Planner }, crowd, random) {
    const grid = walled(Grid, 61, 24, (col) => col === 30);
    grid.addLink(at(29.5, 0.5), at(60.5, 23.5), { cost: 3, id: 'stairs' });
    const planners = [0.3, 0.45].map((radius) => new Planner(grid, { radius }));
    const [down, up] = [5, 36].map((left) => scatter(crowd, planners, 50, [left, 6, 12, 12], random));
    crowd.moveGroup(down, at(42, 10));
    crowd.moveGroup(up, at(12, 12));
    return { isThere: (unit) => Math.abs(unit.position.x - (down.includes(unit) ? 42 : 12)) < 7 };
  },
};

export const SCENE_NAMES = Object.keys(SCENES);

/** `step` plays one frame of a sixtieth of a second. `isThere` says whether a unit is where it was sent. */
export function makeScene(library, name, seed) {
  const crowd = new library.Crowd();
  const { isThere, eachFrame } = SCENES[name](library, crowd, seeded(seed));
  let frame = 0;
  const step = () => {
    eachFrame?.(frame++);
    crowd.update(1 / 60, { expansions: 500 });
  };
  return { crowd, step, isThere };
}
