import type { Layer } from '../../grid/layer.ts';
import { type Box, distance, type Point } from '../../grid/point.ts';
import { TILE } from '../../grid/regions.ts';
import type { FreeSpace } from '../free-space.ts';
import type { Disc } from './belt.ts';
import { PassageFinder } from './passage-finder.ts';
import { keyOf, type PassageEdge, PassageGraph } from './passage-graph.ts';

/** The edges that were found from one tile, and the cells that they depend on. */
interface Tile {
  readonly edges: PassageEdge[];
  readonly view: Box;
}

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
  /** No tile's view has ever reached further beyond the tile. */
  private furthest = 0;

  /** `onChange` is told of each box in which waypoints or their edges have changed. */
  constructor(disc: Disc, space: FreeSpace, onChange: (box: Box) => void) {
    const { walls } = disc;
    this.graph = new PassageGraph(walls);
    this.finder = new PassageFinder(disc, space);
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
        const view = this.isWaiting[index] ? undefined : tiles[index]?.view;
        if (!view || right < view.left || bottom < view.top || left > view.right || top > view.bottom) continue;
        this.isWaiting[index] = 1;
        this.waiting.push(index);
      }
    }
  }

  /** It mends a tile, not a row. */
  repairRow(): number {
    const index = this.waiting.pop();
    if (index === undefined) return 0;
    const tile = this.survey(index);
    const gone = new Map(this.tiles[index]?.edges.map((edge) => [keyOfEdge(edge), edge]));
    const changed: PassageEdge[] = [];
    for (const [at, edge] of tile.edges.entries()) {
      tile.edges[at] = gone.get(keyOfEdge(edge)) ?? edge;
      if (gone.delete(keyOfEdge(edge))) continue;
      this.graph.add(edge);
      changed.push(edge);
    }
    for (const edge of gone.values()) this.graph.remove(edge);
    changed.push(...gone.values());
    if (changed.length > 0) this.onChange(changed.reduce((box, { from }) => grow(box, from, 1), { ...NOWHERE }));
    this.tiles[index] = tile;
    this.isWaiting[index] = 0;
    return TILE * TILE;
  }

  private survey(index: number): Tile {
    const { finder, space } = this;
    const [left, top] = [(index % this.across) * TILE, Math.floor(index / this.across) * TILE];
    const right = Math.min(space.walls.width, left + TILE) - 1;
    const bottom = Math.min(space.walls.height, top + TILE) - 1;
    // A gap is at most twice the reach wide.
    const view = grow(
      grow({ ...NOWHERE }, { x: left, y: top }, 2 * finder.reach),
      { x: right, y: bottom },
      2 * finder.reach,
    );
    const passages = finder.passagesIn({ left, top, right, bottom }, (point) => grow(view, point, finder.reach));
    this.furthest = Math.max(this.furthest, left - view.left, top - view.top, view.right - right, view.bottom - bottom);

    const edges = new Map<string, PassageEdge>();
    const add = (from: Point, to: Point): void => {
      const [col, row] = [from.x - 0.5, from.y - 0.5];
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
    return { edges: [...edges.values()], view };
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
