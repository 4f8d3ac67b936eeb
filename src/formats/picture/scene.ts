// What a picture shows, apart from the format that it is drawn in.
import { checkAtLeast, checkOptions, checkPath, refuse } from '../../grid/check.ts';
import { Grid } from '../../grid/grid.ts';
import { distance, lerp, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { checkRoute, type Route } from '../../planner/route.ts';
import type { MapReading } from '../reading.ts';
import { arrowsOf } from './arrows.ts';
import { footprintsOf } from './footprints.ts';

export interface PictureOptions {
  /** Draws the band that an agent of this radius sweeps. */
  radius?: number;
}

export const WALL = '#2b3440';
export const GROUND = '#fbfaf7';
const UNKNOWN_WALL = '#aab2bd';
const UNKNOWN_GROUND = '#e3e7ec';
/** The shades of ground that costs less than 1, the cheapest first. */
const CHEAP = ['#a9d6ea', '#c5e3f0', '#e0f0f6'];
/** The shades of ground that costs more than 1, the dearest last. */
const DEAR = ['#f6e8c8', '#eed7a4', '#e3c382', '#d5ab63', '#c4924b'];
export const ROUTE_COLORS = ['#d6336c', '#1c7ed6', '#2b8a3e', '#e8590c', '#7048e8', '#0c8599'];
export const LINK = '#868e96';
export const LANE = '#748294';
export const START = '#2b8a3e';
export const BAND_OPACITY = 0.2;
/** Small maps are enlarged to about this many pixels. */
const SIDE = 1100;
/** A lane's arrows are at least this many line widths apart. */
const ARROW_LINES = 5;

/** Coordinates are in cells, with y pointing down the picture. */
export class Scene {
  readonly grid: Grid;
  /** For each route, its stretches between links. A route that takes no link is one stretch. */
  readonly routes: Point[][][];
  /** For each route, the outlines of its vehicle, if it has one. */
  readonly footprints: Point[][][];
  /** The grid's links. */
  readonly links: { ends: Point[]; oneWay: boolean }[];
  readonly radius: number;
  /** Pixels to a cell. */
  readonly scale: number;
  private readonly map: Partial<MapReading>;

  constructor(map: Grid | MapReading, routes: Route | readonly Route[], options: PictureOptions) {
    checkOptions('A picture', options, ['radius']);
    this.map = map instanceof Grid ? { grid: map } : { ...map };
    const { grid } = this.map;
    if (!(grid instanceof Grid)) refuse('map', 'a Grid, or the result of a reader', map);
    grid[STATE].cells.measureCosts();
    this.grid = grid;
    this.radius = checkAtLeast('radius', options.radius ?? 0, 0) / grid.cellSize;
    this.scale = Math.max(1, Math.min(48, Math.round(SIDE / Math.max(grid.width, grid.height))));
    const place = this.place.bind(this);
    this.links = grid[STATE].cells.links.map(({ from, to, oneWay }) => ({ ends: [place(from), place(to)], oneWay }));
    const drawn = [routes].flat().filter((route) => checkRoute(route).path.length > 0);
    this.routes = drawn.map((route) => {
      const path = checkPath(route.path).map(place);
      // A route that was stored as JSON may have no `links`.
      const starts = [0, ...((route as Partial<Route>).links ?? []).map(({ index }) => index + 1)];
      return starts.map((start, at) => path.slice(start, starts.at(at + 1)));
    });
    const leastGap = 2 * this.lineWidth * grid.cellSize;
    this.footprints = drawn.map((route) => footprintsOf(route, leastGap).map((outline) => outline.map(place)));
  }

  /** From world units to the picture's. */
  place(point: Point): Point {
    return this.upright(this.grid[STATE].transform.toCells(point));
  }

  private upright({ x, y }: Point): Point {
    return { x, y: this.grid.yUp ? this.grid.height - y : y };
  }

  /** In cells. */
  get lineWidth(): number {
    return Math.max(3, Math.max(this.grid.width, this.grid.height) / 500) / this.scale;
  }

  /** The arrows of the lanes, each as one stroke. */
  get arrows(): Point[][] {
    const spacing = Math.ceil(ARROW_LINES * this.lineWidth);
    return arrowsOf(this.grid[STATE].cells, spacing).map((arrow) => arrow.map((point) => this.upright(point)));
  }

  /** The strokes of a dashed line, with an arrowhead at its end if it leads one way. */
  dashes([from, to]: Point[], hasArrow: boolean): Point[][] {
    const length = distance(from, to);
    const count = 2 * Math.ceil(length / (8 * this.lineWidth)) + 1;
    const strokes: Point[][] = [];
    for (let dash = 0; dash < count; dash += 2)
      strokes.push([lerp(from, to, dash / count), lerp(from, to, (dash + 1) / count)]);
    const [dx, dy] = [from.x - to.x, from.y - to.y].map((part) => (2.5 * this.lineWidth * part) / length);
    const barb = (side: number): Point => ({ x: to.x + 2 * dx + side * dy, y: to.y + 2 * dy - side * dx });
    return hasArrow ? [...strokes, [barb(-1), to, barb(1)]] : strokes;
  }

  /** A vehicle's first and last outlines are bold, and those between are faint. */
  outlinesOf(route: number): { points: Point[]; thickness: number; opacity: number }[] {
    return this.footprints[route].map((points, index, all) => {
      const isEnd = index === 0 || index === all.length - 1;
      return { points, thickness: this.lineWidth * (isEnd ? 0.7 : 0.35), opacity: isEnd ? 1 : 0.5 };
    });
  }

  /** The links that a route takes. */
  linksOf(stretches: Point[][]): Point[][] {
    return stretches.slice(1).map(([to], index) => [stretches[index].at(-1) as Point, to]);
  }

  /** The colour of a cell. `line` counts from the top of the picture. Costs are shaded on a log scale. */
  colorAt(col: number, line: number): string {
    const { width, height } = this.grid;
    const { cells } = this.grid[STATE];
    const row = this.grid.yUp ? height - 1 - line : line;
    const wall = cells.walls.bit(col, row);
    if ((this.map.unknown ?? this.grid[STATE].unknown)?.[row * width + col])
      return wall ? UNKNOWN_WALL : UNKNOWN_GROUND;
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
