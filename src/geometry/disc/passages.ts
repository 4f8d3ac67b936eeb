import type { Layer } from '../../grid/layer.ts';
import { type Box, distance, type Point } from '../../grid/point.ts';
import type { FreeSpace } from '../free-space.ts';
import type { Disc } from './belt.ts';
import { CLIMB_REACH, PassageFinder } from './passage-finder.ts';
import { keyOf, type PassageEdge, PassageGraph } from './passage-graph.ts';

/** What was found from one tile. */
interface Tile {
  readonly edges: PassageEdge[];
  /** The cells of the free space that the edges depend on. */
  readonly bounds: Box;
  readonly climbs: number;
}

/** With smaller tiles an edit is quicker to mend, and open ground slower to set up. */
const TILE = 16;
/** The work of one climb, in cell visits. */
const CLIMB_EFFORT = 2048;

/** Keeps the graph of a disc's passages up to date, a tile at a time. */
export class Passages implements Layer {
  readonly graph: PassageGraph;
  readonly finder: PassageFinder;
  private readonly space: FreeSpace;
  private readonly onChange: (box: Box) => void;
  private readonly across: number;
  private readonly tiles: (Tile | undefined)[];
  private readonly waiting: number[];
  private readonly isWaiting: Uint8Array;
  /** In cells: no tile's `bounds` have ever reached further than this beyond that tile. */
  private furthest: number;

  /** `onChange` is told of each box in which waypoints or their edges have changed. */
  constructor(disc: Disc, space: FreeSpace, onChange: (box: Box) => void) {
    const { walls } = disc;
    this.graph = new PassageGraph(walls);
    this.finder = new PassageFinder(disc, space);
    this.furthest = this.finder.gapReach;
    this.space = space;
    this.onChange = onChange;
    this.across = Math.ceil(walls.width / TILE);
    this.tiles = new Array<Tile | undefined>(this.across * Math.ceil(walls.height / TILE)).fill(undefined);
    this.waiting = [...this.tiles.keys()];
    this.isWaiting = new Uint8Array(this.tiles.length).fill(1);
  }

  invalidate({ left, top, right, bottom }: Box): void {
    const { across, furthest, tiles } = this;
    const lastRow = Math.min(tiles.length / across - 1, (bottom + furthest) / TILE);
    const lastCol = Math.min(across - 1, (right + furthest) / TILE);
    for (let row = Math.max(0, Math.floor((top - furthest) / TILE)); row <= lastRow; row++) {
      for (let col = Math.max(0, Math.floor((left - furthest) / TILE)); col <= lastCol; col++) {
        const index = row * across + col;
        if (this.isWaiting[index]) continue;
        const bounds = tiles[index]?.bounds ?? this.boxOf(index, this.finder.gapReach);
        const missesInX = right < bounds.left || left > bounds.right;
        const missesInY = bottom < bounds.top || top > bounds.bottom;
        if (missesInX || missesInY) continue;
        this.isWaiting[index] = 1;
        this.waiting.push(index);
      }
    }
  }

  /** This layer's unit of repair is a tile, not a row. */
  repairRow(): number {
    const index = this.waiting.pop();
    if (index === undefined) return 0;
    const tile = this.survey(index);
    this.isWaiting[index] = 0;
    if (!tile && !this.tiles[index]) return TILE * TILE;
    const gone = new Map(this.tiles[index]?.edges.map((edge) => [keyOfEdge(edge), edge]));
    const changed: PassageEdge[] = [];
    const edges = tile?.edges ?? [];
    for (const [at, edge] of edges.entries()) {
      edges[at] = gone.get(keyOfEdge(edge)) ?? edge;
      if (gone.delete(keyOfEdge(edge))) continue;
      this.graph.add(edge);
      changed.push(edge);
    }
    for (const edge of gone.values()) this.graph.remove(edge);
    changed.push(...gone.values());
    if (changed.length > 0) this.onChange(changed.reduce((box, { from }) => grow(box, from, 1), { ...NOWHERE }));
    this.tiles[index] = tile;
    return TILE * TILE + (tile?.climbs ?? 1) * CLIMB_EFFORT;
  }

  /** Finds the passages that begin in a tile. Returns nothing if no climb begins there. */
  private survey(index: number): Tile | undefined {
    const { finder, space } = this;
    const box = this.boxOf(index, 0);
    const bounds = this.boxOf(index, finder.gapReach);
    let climbs = 0;
    const passages = finder.passagesIn(box, (way) => {
      climbs++;
      for (const point of way) grow(bounds, point, CLIMB_REACH);
    });
    if (climbs === 0) return undefined;
    const { left, top, right, bottom } = box;
    const beyond = Math.max(left - bounds.left, top - bounds.top, bounds.right - right, bounds.bottom - bottom);
    this.furthest = Math.max(this.furthest, beyond);

    const edges = new Map<string, PassageEdge>();
    const add = (from: Point, to: Point): void => {
      const col = from.x - 0.5;
      const row = from.y - 0.5;
      const isFromGate = Number.isInteger(col) && Number.isInteger(row) && !space.walls.isWall(col, row);
      const edge = { from, to, isFromGate };
      if (distance(from, to) > 0) edges.set(keyOfEdge(edge), edge);
    };
    for (const points of passages) {
      for (let at = 1; at < points.length; at++) {
        add(points[at - 1], points[at]);
        add(points[at], points[at - 1]);
      }
    }
    return { edges: [...edges.values()], bounds, climbs };
  }

  private boxOf(index: number, border: number): Box {
    const { width, height } = this.space.walls;
    const left = (index % this.across) * TILE;
    const top = Math.floor(index / this.across) * TILE;
    const right = Math.min(width, left + TILE) - 1;
    const bottom = Math.min(height, top + TILE) - 1;
    return { left: left - border, top: top - border, right: right + border, bottom: bottom + border };
  }
}

const NOWHERE: Box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

function grow(box: Box, { x, y }: Point, reach: number): Box {
  box.left = Math.min(box.left, Math.floor(x) - reach);
  box.top = Math.min(box.top, Math.floor(y) - reach);
  box.right = Math.max(box.right, Math.floor(x) + reach);
  box.bottom = Math.max(box.bottom, Math.floor(y) + reach);
  return box;
}

function keyOfEdge({ from, to, isFromGate }: PassageEdge): string {
  return `${keyOf(from)} ${keyOf(to)} ${isFromGate}`;
}
