// One kind of vehicle on one frame of a grid: all that its queries share.
import { AgentMap } from '../geometry/agent-map.ts';
import { TOLERANCE } from '../grid/point.ts';
import type { GridState } from '../grid/state.ts';
import type { SearchContext } from '../search/best-first.ts';
import { MapKeeper } from '../search/map-keeper.ts';
import { CoarseMap } from './coarse-map.ts';
import { Room } from './room.ts';
import { Sweep } from './sweep.ts';
import { Tariff } from './tariff.ts';
import type { Vehicle } from './vehicle.ts';

/** The room round a body is measured up to this many cells, or across the margin. That is how far a sweep can leap. */
const LONGEST_LEAP = 16;

export class Driver {
  readonly grid: GridState;
  readonly vehicle: Vehicle;
  /** The map of a point, which has the costs of the ground. The room and the coarse map are among its layers. */
  readonly map: AgentMap;
  readonly keeper: MapKeeper;
  /** For a disc as large as the body's core, and a hair less so that it fits wherever the body does. */
  readonly coreKeeper: MapKeeper;
  readonly room: Room;
  readonly coarse: CoarseMap;
  readonly sweep: Sweep;
  readonly tariff: Tariff;

  constructor(grid: GridState, vehicle: Vehicle) {
    const { body, margin } = vehicle;
    const { stored: cells, transform } = grid;
    const point = { rule: 'touch', radius: 0, margin: undefined } as const;
    this.grid = grid;
    this.vehicle = vehicle;
    this.map = new AgentMap(cells, transform, point);
    this.keeper = new MapKeeper(grid, point, this.map);
    this.coreKeeper = new MapKeeper(grid, { ...point, radius: body.core.radius - 3 * TOLERANCE });
    const limit = body.cover[0].radius + Math.max(LONGEST_LEAP, (margin?.distance ?? 0) + 2);
    this.room = this.map.addLayer(new Room(cells.walls, limit));
    this.coarse = this.map.addLayer(new CoarseMap(cells, this.room, vehicle));
    this.sweep = new Sweep(cells, this.room, body);
    this.tariff = new Tariff(this.map, this.room, this.sweep, vehicle);
  }

  /** Makes the function that brings both maps up to date before a slice, and says whether it got through. */
  beforeEachSlice(context: SearchContext): () => boolean {
    const updates = [this.keeper, this.coreKeeper].map((keeper) => keeper.beforeEachSlice(context));
    return () => updates.every((update) => update());
  }
}
