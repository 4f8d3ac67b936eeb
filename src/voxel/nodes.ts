import { withRoom } from '../grid/layer.ts';
import { Frontier } from '../search/frontier.ts';
import type { Voxels } from './voxels.ts';

/** The voxels in a block of 8 × 8 × 8. */
const BLOCK_NODES = 512;
/** The first block of numbers belongs to no voxel. These two stand for endpoints that lie between centres. */
export const START = 0;
export const GOAL = 1;

/** Numbers the voxels that a search touches, a block of 8 × 8 × 8 at a time, so that its memory follows the search. */
export class Nodes {
  readonly frontier = new Frontier(BLOCK_NODES);
  /** For Theta*: the stamp of the last parent that each node was tested against. */
  tried = new Int32Array(BLOCK_NODES);
  /** For each block of the volume, the number of its first node, or 0. */
  private readonly firstNodes: Int32Array;
  private readonly across: number;
  private readonly down: number;
  /** For each block in use: its least col, row and layer, and its place in `firstNodes`. */
  private blocks = new Int32Array(64);
  private count = 1;

  constructor({ width, height, depth }: Voxels) {
    this.across = Math.ceil(width / 8);
    this.down = Math.ceil(height / 8);
    this.firstNodes = new Int32Array(this.across * this.down * Math.ceil(depth / 8));
  }

  clear(): void {
    for (let block = 1; block < this.count; block++) this.firstNodes[this.blocks[4 * block + 3]] = 0;
    this.tried.fill(0, 0, this.count * BLOCK_NODES);
    this.count = 1;
  }

  /**
   * The node of a voxel.
   * Adding a block may replace `tried` and the frontier's arrays, so read those afresh afterwards.
   */
  at(col: number, row: number, layer: number): number {
    const entry = ((layer >> 3) * this.down + (row >> 3)) * this.across + (col >> 3);
    const first = this.firstNodes[entry] || this.addBlock(col, row, layer, entry);
    return first | ((layer & 7) << 6) | ((row & 7) << 3) | (col & 7);
  }

  col(node: number): number {
    return this.blocks[(node >> 9) * 4] | (node & 7);
  }

  row(node: number): number {
    return this.blocks[(node >> 9) * 4 + 1] | ((node >> 3) & 7);
  }

  layer(node: number): number {
    return this.blocks[(node >> 9) * 4 + 2] | ((node >> 6) & 7);
  }

  private addBlock(col: number, row: number, layer: number, entry: number): number {
    const block = this.count++;
    this.blocks = withRoom(this.blocks, 4 * this.count);
    this.blocks.set([col & ~7, row & ~7, layer & ~7, entry], 4 * block);
    this.frontier.reserve(this.count * BLOCK_NODES);
    this.tried = withRoom(this.tried, this.count * BLOCK_NODES);
    return (this.firstNodes[entry] = block * BLOCK_NODES);
  }
}
