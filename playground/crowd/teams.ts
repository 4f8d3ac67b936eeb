import { type Cell, Grid, Planner, type Point, type Zone } from 'anyangle';
import { Crowd, spread, type Unit } from 'anyangle/crowd';
import { Running } from './running.ts';

const WIDTH = 48;
const HEIGHT = 26;
const HOMES = [
  { x: 8, y: 13 },
  { x: 40, y: 13 },
];
/** A tank must turn before it can drive. */
const TANK = { radius: 0.7, count: 4, options: { speed: 4, turnRate: 3 } };
const SOLDIER = { radius: 0.35, count: 46, options: { speed: 5 } };
/** The foe fills the middle gate. */
const GATE = { x: 24, y: 13 };
const FOE_RADIUS = 0.9;

export const isTank = ({ radius }: Unit): boolean => radius === TANK.radius;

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

/** Two teams on either side of a wall with three doors. Lengths are in cells. */
export class Teams extends Running {
  readonly grid = Grid.fromCosts(WIDTH, HEIGHT, groundAt);
  crowd = new Crowd();
  teams: Unit[][];
  selected: Unit[];
  /**
   * The blocks that have been built, by their top-left corners.
   * They are zones, so removing one restores the ground.
   */
  readonly blocks = new Map<Point, Zone>();
  foe: Unit | undefined;
  private swaps = 0;

  constructor() {
    super();
    this.teams = HOMES.map((home) =>
      [TANK, SOLDIER].flatMap(({ radius, count, options }) => {
        const planner = new Planner(this.grid, { radius });
        return spread(planner, home, count).map((place) => this.crowd.add(planner, place, options));
      }),
    );
    this.selected = this.teams[0];
    this.setGateHeld(true);
  }

  get units(): Unit[] {
    return this.teams.flat();
  }

  /** Nobody can push a foe, so while it is there both teams take the other doors. */
  setGateHeld(isHeld: boolean): void {
    this.foe?.remove();
    this.foe = isHeld
      ? this.crowd.add(new Planner(this.grid, { radius: FOE_RADIUS }), GATE, { speed: 1, team: 'foes' })
      : undefined;
    this.foe?.hold();
  }

  /** Moves all units to a new crowd, each with its place and its order. */
  setAvoiding(avoid: boolean): void {
    const crowd = (this.crowd = new Crowd({ avoid }));
    const selected: Unit[] = [];
    this.teams = this.teams.map((team) =>
      team.map((old) => {
        const unit = crowd.add(old.planner, old.position, { ...(isTank(old) ? TANK : SOLDIER).options, yaw: old.yaw });
        if (old.state === 'holding') unit.hold();
        else if (old.goal) unit.moveTo(old.goal, { nearest: true });
        if (this.selected.includes(old)) selected.push(unit);
        return unit;
      }),
    );
    this.selected = selected;
    this.setGateHeld(this.foe !== undefined);
  }

  /** A box with no unit in it leaves the selection as it is. Returns whether it had any. */
  select(a: Point, b: Point): boolean {
    const isBetween = (value: number, first: number, second: number): boolean =>
      (value - first) * (value - second) <= 0;
    const inside = this.units.filter(({ position: { x, y } }) => isBetween(x, a.x, b.x) && isBetween(y, a.y, b.y));
    if (inside.length > 0) this.selected = inside;
    return inside.length > 0;
  }

  /** Selects the unit that is within `grace` of a point, or else sends the selected ones there. */
  click(at: Point, grace: number, formation: (typeof FORMATIONS)[number]): void {
    const gap = ({ position, radius }: Unit): number => Math.hypot(position.x - at.x, position.y - at.y) - radius;
    const nearest = this.units.reduce((best, unit) => (gap(unit) < gap(best) ? unit : best));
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

  /** Those that hold their ground stay. */
  swapSides(): void {
    this.swaps++;
    for (const [index, team] of this.teams.entries()) {
      const free = team.filter(({ state }) => state !== 'holding');
      if (free.length > 0) this.crowd.moveGroup(free, HOMES[(index + this.swaps) % 2]);
    }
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
    const length = Math.min(RANK_LENGTH, selected.length);
    const depth = Math.ceil(selected.length / RANK_LENGTH);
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
