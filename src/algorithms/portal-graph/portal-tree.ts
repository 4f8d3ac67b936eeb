import type { Terrain } from '../../geometry/terrain.ts';
import { withRoom } from '../../grid/layer.ts';
import { Frontier, TIE } from '../../search/frontier.ts';
import type { PortalGraph } from './graph.ts';

const ROOT = 0;

/**
 * The state of Dijkstra's search over portals. It numbers its nodes as it reaches them, so that a search that
 * stays small takes little memory however large the graph is.
 */
export class PortalTree {
  readonly frontier = new Frontier(64);
  private readonly graph: PortalGraph;
  private readonly terrain: Terrain;
  /** The portal of each node, and the node of each portal, which is ROOT until it is reached. */
  private readonly portals = [ROOT];
  private nodes = new Int32Array(0);

  constructor(graph: PortalGraph, terrain: Terrain) {
    this.graph = graph;
    this.terrain = terrain;
    graph.refresh();
    this.frontier.reset('larger-g');
  }

  /** Returns whether the seed is the best that the portal has had. */
  seed(portal: number, cost: number): boolean {
    this.nodes = withRoom(this.nodes, this.graph.count);
    return this.offer(portal, ROOT, cost);
  }

  /** Expands a node of the frontier, and returns its portal. */
  expand(node: number): number {
    const { graph } = this;
    const portal = this.portals[node];
    const first = graph.firstEdge(portal, this.terrain);
    const end = graph.endOfEdges(portal);
    const { targets, costs } = graph;
    const g = this.frontier.g[node];
    this.nodes = withRoom(this.nodes, graph.count);
    for (let edge = first; edge < end; edge++) this.offer(targets[edge], node, g + costs[edge]);
    return portal;
  }

  /** The cost of a portal that has been expanded, and Infinity for any other. */
  costTo(portal: number): number {
    const node = portal < this.nodes.length ? this.nodes[portal] : ROOT;
    return this.frontier.isClosed(node) ? this.frontier.g[node] : Infinity;
  }

  /** The portals from one that has been reached back to its seed. */
  chainFrom(portal: number): number[] {
    const chain: number[] = [];
    for (let node = this.nodes[portal]; node !== ROOT; node = this.frontier.parent[node])
      chain.push(this.portals[node]);
    return chain;
  }

  private offer(portal: number, parent: number, g: number): boolean {
    const { frontier } = this;
    let node = this.nodes[portal];
    if (node === ROOT) {
      node = this.nodes[portal] = this.portals.push(portal) - 1;
      frontier.reserve(node + 1);
    } else if (g >= frontier.g[node] - TIE) return false;
    frontier.open(node, parent, g, 0);
    return true;
  }
}
