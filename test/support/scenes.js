// A crowd with some of everything. It takes the library as an argument, so that other engines can run it too.
const at = (x, y) => ({ x, y });

/** Twenty of two sizes go past a guard and by stairs, ten chase the first, and one is steered. It is four seconds in. */
export function savedScene({ Grid, Planner, Crowd }) {
  const grid = Grid.fromCosts(36, 16, (col, row) =>
    col === 20 && row !== 3 && row !== 14 ? Infinity : row === 8 ? 0.5 : 1,
  );
  grid.addLink(at(14.5, 8.5), at(24.5, 8.5), { cost: 4, id: 'étage' });
  const planners = [0.3, 0.45].map((radius) => new Planner(grid, { radius }));
  const crowd = new Crowd();
  const add = (index) =>
    crowd.add(planners[+(index % 3 === 2)], at(1 + (index % 8), 2 + 3 * Math.floor(index / 8)), { speed: 3 });
  const units = Array.from({ length: 32 }, (_, index) => add(index));
  crowd.moveGroup(units.slice(0, 20), at(30, 6));
  for (const unit of units.slice(20, 30)) unit.moveTo(units[0], { within: 3, sight: grid });
  units[30].teleport(at(20.5, 3.5));
  units[30].hold();
  units[31].steer(at(-1, 0.3));
  for (let frame = 0; frame < 240; frame++) crowd.update(1 / 60, { expansions: 50 });
  return { crowd, planners };
}
