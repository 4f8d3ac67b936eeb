import { Grid, Planner, type Point } from 'anyangle';
import { Crowd, spread, type Unit } from 'anyangle/crowd';
import { seeded } from '../model/generators.ts';
import { Running } from './running.ts';

/** The map's size, in cells. */
const WIDTH = 144;
const HEIGHT = 78;
/** How many blocks of wall are scattered over it. */
const BLOCKS = 70;
export const HORDE_SIZES = [1000, 3000, 6000];

/** Thousands of units among blocks, all after one bait. Lengths are in cells. */
export class Horde extends Running {
  readonly grid = new Grid(WIDTH, HEIGHT);
  readonly crowd = new Crowd();
  readonly chasers: Unit[];
  /** It has no body, so that the horde does not push it about. */
  readonly bait: Unit;

  constructor(count: number) {
    super();
    const below = seeded(3);
    for (let block = 0; block < BLOCKS; block++) {
      const rect = { x: below(WIDTH), y: below(HEIGHT), width: 2 + below(4), height: 2 + below(4) };
      this.grid.addZone({ rect });
    }
    const planner = new Planner(this.grid, { radius: 0.3 });
    this.bait = this.crowd.add(
      new Planner(this.grid),
      planner.nearestPoint({ x: 0.8 * WIDTH, y: HEIGHT / 2 }) as Point,
      { speed: 1 },
    );
    this.chasers = spread(planner, planner.nearestPoint({ x: 0.22 * WIDTH, y: HEIGHT / 2 }) as Point, count).map(
      (place) => this.crowd.add(planner, place, { speed: 8 }),
    );
    for (const chaser of this.chasers) chaser.moveTo(this.bait, { within: 2 });
  }
}
