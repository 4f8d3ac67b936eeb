import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import type { Nodes } from './nodes.ts';
import type { Point3, Voxels } from './voxels.ts';

const FACES = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];

/**
 * A flood from the goal that runs beside the search, a little at a time. If it runs dry before it meets the
 * search, the goal is sealed in, and the cost of finding that out is in proportion to the cavity.
 */
export class Cavity {
  private readonly voxels: Voxels;
  private readonly nodes: Nodes;
  private readonly startNode: number;
  private readonly queue: number[] = [];
  private head = 0;
  private met = false;

  constructor(voxels: Voxels, nodes: Nodes, start: Point3, goal: Point3) {
    this.voxels = voxels;
    this.nodes = nodes;
    this.startNode = nodes.at(start.x | 0, start.y | 0, start.z | 0);
    this.add(goal.x | 0, goal.y | 0, goal.z | 0);
  }

  /** Floods one more voxel, and says whether the goal has proved to be sealed in. */
  isSealed(): boolean {
    const { nodes } = this;
    if (this.met || this.head === this.queue.length) return !this.met;
    const node = this.queue[this.head++];
    const [col, row, layer] = [nodes.col(node), nodes.row(node), nodes.layer(node)];
    for (const face of FACES) this.add(col + face[0], row + face[1], layer + face[2]);
    return false;
  }

  /** Floods to the end, taking in the voxels that are freed meanwhile. True if the cavity is sealed as the grid then is. */
  *staysSealed(context: SearchContext): Task<boolean> {
    const { nodes, voxels } = this;
    while (!this.isSealed()) {
      if (this.met) return false;
      while (!context.meter.take()) {
        const count = voxels.freedCount;
        yield;
        const freed = voxels.freedSince(count);
        if (!freed) return false;
        for (const { x, y, z } of freed) {
          const borders = FACES.some(([dx, dy, dz]) => {
            if (!voxels.holds(x + dx, y + dy, z + dz)) return false;
            const neighbor = nodes.at(x + dx, y + dy, z + dz);
            return nodes.flooded[neighbor] === 1;
          });
          if (borders) this.add(x, y, z);
        }
      }
    }
    return true;
  }

  private add(col: number, row: number, layer: number): void {
    const { nodes, voxels } = this;
    if (voxels.bit(voxels.indexOf(col, row, layer))) return;
    const node = nodes.at(col, row, layer);
    if (nodes.flooded[node]) return;
    nodes.flooded[node] = 1;
    this.queue.push(node);
    if (node === this.startNode || nodes.frontier.isReached(node)) this.met = true;
  }
}
