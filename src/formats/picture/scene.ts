// What a picture shows, apart from the format that it is drawn in.
import { checkAtLeast, checkOptions, checkPath, refuse } from '../../grid/check.ts';
import { Grid } from '../../grid/grid.ts';
import type { Point } from '../../grid/point.ts';
import { checkRoute, type Route } from '../../planner/route.ts';
import type { MapReading } from '../reading.ts';

export interface PictureOptions {
  /** Draws the band that an agent of this radius sweeps. */
  radius?: number;
}

export const WALL = '#2b3440';
export const GROUND = '#fbfaf7';
const UNKNOWN_WALL = '#aab2bd';
const UNKNOWN_GROUND = '#e3e7ec';
/** From the cheapest ground to the dearest, apart from that which costs 1. */
const CHEAP = ['#a9d6ea', '#c5e3f0', '#e0f0f6'];
const DEAR = ['#f6e8c8', '#eed7a4', '#e3c382', '#d5ab63', '#c4924b'];
export const ROUTE_COLORS = ['#d6336c', '#1c7ed6', '#2b8a3e', '#e8590c', '#7048e8', '#0c8599'];
export const START = '#2b8a3e';
export const BAND_OPACITY = 0.2;
/** Small maps are enlarged to about this many pixels. */
const SIDE = 1100;

/** Coordinates are in cells, with y pointing down the picture. */
export class Scene {
  readonly grid: Grid;
  readonly paths: Point[][];
  readonly radius: number;
  /** Pixels to a cell. */
  readonly scale: number;
  private readonly map: Partial<MapReading>;

  constructor(map: Grid | MapReading, routes: Route | readonly Route[], options: PictureOptions) {
    checkOptions('A picture', options, ['radius']);
    this.map = map instanceof Grid ? { grid: map } : { ...map };
    const { grid } = this.map;
    if (!(grid instanceof Grid)) refuse('map', 'a Grid, or the result of a reader', map);
    grid.cells.measureCosts();
    this.grid = grid;
    this.radius = checkAtLeast('radius', options.radius ?? 0, 0) / grid.cellSize;
    this.scale = Math.max(1, Math.min(48, Math.round(SIDE / Math.max(grid.width, grid.height))));
    const place = (point: Point): Point => {
      const { x, y } = grid.transform.toCells(point);
      return { x, y: grid.yUp ? grid.height - y : y };
    };
    this.paths = [routes]
      .flat()
      .map((route) => checkPath(checkRoute(route).path).map(place))
      .filter((path) => path.length > 0);
  }

  /** In cells. */
  get lineWidth(): number {
    return Math.max(3, Math.max(this.grid.width, this.grid.height) / 500) / this.scale;
  }

  colorAt(col: number, line: number): string {
    const { cells, width, height } = this.grid;
    const row = this.grid.yUp ? height - 1 - line : line;
    const wall = cells.walls.bit(col, row);
    if (this.map.unknown?.[row * width + col]) return wall ? UNKNOWN_WALL : UNKNOWN_GROUND;
    if (wall) return WALL;
    const cost = cells.groundCost(col, row);
    if (cost === 1) return GROUND;
    if (cost < 1)
      return (
        CHEAP[CHEAP.length - Math.ceil((CHEAP.length * Math.log(cost)) / Math.log(cells.cheapest) - 1e-9)] ?? GROUND
      );
    return DEAR[Math.ceil((DEAR.length * Math.log(cost)) / Math.log(Math.max(9, cells.dearest)) - 1e-9) - 1] ?? GROUND;
  }
}
