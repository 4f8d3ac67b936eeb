import { type Cell, Grid, Planner, type Point, type Zone } from 'anyangle';
import { Crowd, spread, type Unit } from 'anyangle/crowd';

const [WIDTH, HEIGHT] = [48, 26];
const HOMES = [
  { x: 8, y: 13 },
  { x: 40, y: 13 },
];
const SIZES = [
  { radius: 0.7, speed: 4, count: 4 },
  { radius: 0.35, speed: 5, count: 46 },
];

function groundAt(col: number, row: number): number {
  const isDoor = [3, 4, 12, 13, 21, 22].includes(row);
  if ((col === 23 || col === 24) && !isDoor) return Infinity;
  if (row === 21 || row === 22) return 0.5;
  return Math.hypot(col - 17, row - 5) < 4.5 || Math.hypot(col - 31, row - 15) < 3.5 ? 3 : 1;
}

export const FORMATIONS = ['Cluster', 'Keep shape', 'Ranks'] as const;
/** The side of a block that is built, in cells. */
export const BLOCK = 2;
const RANK_LENGTH = 10;

/** Two teams on either side of a wall with three doors. Units are in cells. */
export class Teams {
  readonly grid = Grid.fromCosts(WIDTH, HEIGHT, groundAt);
  crowd = new Crowd();
  teams: Unit[][];
  selected: Unit[];
  /** The blocks that have been built, each by its top-left corner. They are zones, so the ground is as it was when one goes. */
  readonly blocks = new Map<Point, Zone>();
  private swaps = 0;

  constructor() {
    this.teams = HOMES.map((home) =>
      SIZES.flatMap(({ radius, speed, count }) => {
        const planner = new Planner(this.grid, { radius });
        return spread(planner, home, count).map((place) => this.crowd.add(planner, place, { speed }));
      }),
    );
    this.selected = this.teams[0];
  }

  /** Moves all units to a new crowd, each with its place and its order. */
  setAvoiding(avoid: boolean): void {
    const crowd = (this.crowd = new Crowd({ avoid }));
    const selected: Unit[] = [];
    this.teams = this.teams.map((team) =>
      team.map((old) => {
        const unit = crowd.add(old.planner, old.position, { speed: old.speed });
        if (old.state === 'holding') unit.hold();
        else if (old.goal) unit.moveTo(old.goal, { nearest: true });
        if (this.selected.includes(old)) selected.push(unit);
        return unit;
      }),
    );
    this.selected = selected;
  }

  /** A box with no unit in it leaves the selection as it is. */
  select(a: Point, b: Point): void {
    const isBetween = (value: number, first: number, second: number): boolean =>
      (value - first) * (value - second) <= 0;
    const inside = this.crowd.units.filter(
      ({ position: { x, y } }) => isBetween(x, a.x, b.x) && isBetween(y, a.y, b.y),
    );
    if (inside.length > 0) this.selected = inside;
  }

  /** Selects the unit that is within `grace` of a point, or else sends the selected ones there. */
  click(at: Point, grace: number, formation: (typeof FORMATIONS)[number]): void {
    const gap = ({ position, radius }: Unit): number => Math.hypot(position.x - at.x, position.y - at.y) - radius;
    const nearest = this.crowd.units.reduce((best, unit) => (gap(unit) < gap(best) ? unit : best));
    if (gap(nearest) <= grace) this.selected = [nearest];
    else if (formation === 'Cluster') this.crowd.moveGroup(this.selected, at);
    else
      this.crowd.moveGroup(this.selected, at, {
        formation: formation === 'Ranks' ? this.ranks() : 'keep',
        together: true,
      });
  }

  hold(): void {
    for (const unit of this.selected) unit.hold();
  }

  swapSides(): void {
    this.swaps++;
    for (const [index, team] of this.teams.entries()) this.crowd.moveGroup(team, HOMES[(index + this.swaps) % 2]);
  }

  /** The block that lies at a point, or the one that would be built there. */
  blockAt({ x, y }: Point): { corner: Point; isBuilt: boolean } {
    const built = [...this.blocks.keys()].findLast(
      (corner) => Math.min(x - corner.x, y - corner.y) >= 0 && Math.max(x - corner.x, y - corner.y) < BLOCK,
    );
    const place = (value: number, size: number): number =>
      Math.max(0, Math.min(size - BLOCK, Math.round(value - BLOCK / 2)));
    return { corner: built ?? { x: place(x, WIDTH), y: place(y, HEIGHT) }, isBuilt: built !== undefined };
  }

  /** Builds a block, or removes the one that is there. Returns its cells. */
  build(at: Point): Cell[] {
    const { corner } = this.blockAt(at);
    this.blocks.get(corner)?.remove();
    if (!this.blocks.delete(corner))
      this.blocks.set(corner, this.grid.addZone({ rect: { ...corner, width: BLOCK, height: BLOCK } }));
    return Array.from({ length: BLOCK * BLOCK }, (_, cell) => ({
      col: corner.x + (cell % BLOCK),
      row: corner.y + Math.floor(cell / BLOCK),
    }));
  }

  /** Each selected unit's offset in ranks that run down the map. Units keep their order, so that few have to cross. */
  private ranks(): Point[] {
    const { selected } = this;
    const spacing = 0.3 + 2 * Math.max(...selected.map(({ radius }) => radius));
    const [length, depth] = [Math.min(RANK_LENGTH, selected.length), Math.ceil(selected.length / RANK_LENGTH)];
    const byX = selected.toSorted((a, b) => a.position.x - b.position.x);
    return selected.map((unit) => {
      const rank = Math.floor(byX.indexOf(unit) / length);
      const file = byX
        .slice(rank * length, (rank + 1) * length)
        .sort((a, b) => a.position.y - b.position.y)
        .indexOf(unit);
      return { x: spacing * (rank - (depth - 1) / 2), y: spacing * (file - (length - 1) / 2) };
    });
  }
}
