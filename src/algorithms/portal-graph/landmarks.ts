// The index for ground with costs: every block's table, and the distances from a few landmarks to every portal.
import type { AgentMap } from '../../geometry/agent-map.ts';
import type { Direction, Terrain } from '../../geometry/terrain.ts';
import { Changes } from '../../grid/changes.ts';
import { SearchContext } from '../../search/best-first.ts';
import type { Index, IndexArray, IndexData, Indexing } from '../algorithm.ts';
import { buildLandmarks, LandmarkBound, landmarksThatFit, roundingOf } from '../landmarks.ts';
import { NO_LINKS } from '../links/links.ts';
import { FIRST_PORTAL, PortalGraph, portalGraphOf } from './graph.ts';
import { type PortalGuide, PortalSearch } from './search.ts';

const KIND = 'portal-landmarks';
/** The number of landmarks, if there is room. A portal's distances to them then fill one cache line. */
const WANTED = 16;
/** The share of the progress bar that goes to the tables. */
const TABLE_SHARE = 0.85;

/** A graph whose portals are all numbered, in an order that depends on the map alone. */
function wholeGraph(map: AgentMap, terrain: Terrain): PortalGraph {
  const graph = new PortalGraph(map);
  for (const block of graph.tables.keys())
    for (const vertex of graph.blocks.portalsOf(block, terrain)) graph.numberOf(vertex);
  for (const point of map.passages?.graph.allWaypoints() ?? []) graph.numberOfWaypoint(point);
  return graph;
}

export const PORTAL_INDEXING: Indexing = { build, load };

/**
 * The landmarks get the room first, and the blocks' tables are kept too if they fit.
 * Tables that are not kept are made again as searches need them.
 */
function build(map: AgentMap, maxBytes: number, onProgress: (fraction: number) => void): IndexData | undefined {
  const terrain = map.terrain as Terrain;
  const graph = wholeGraph(map, terrain);
  const room = maxBytes - Float64Array.BYTES_PER_ELEMENT;
  const count = landmarksThatFit(graph.count, WANTED, room);
  if (count < 1 || graph.count === FIRST_PORTAL) return undefined;
  const starts = new Int32Array(graph.tables.length + 1);
  for (const block of graph.tables.keys()) {
    starts[block + 1] = starts[block] + graph.tableOf(block, terrain).length;
    if (block % 64 === 0) onProgress((TABLE_SHARE * block) / graph.tables.length);
  }

  const search = new PortalSearch();
  const measure = (from: number, direction: Direction): ((portal: number) => number) => {
    search.begin(graph, terrain, new SearchContext()).floodFromNode(from, direction, NO_LINKS).floodTo(Infinity);
    return (portal) => search.frontier.costTo(portal);
  };
  const portals = Array.from({ length: graph.count - FIRST_PORTAL }, (_, index) => FIRST_PORTAL + index);
  const distances = buildLandmarks(portals, graph.count, count, measure, (fraction) => {
    onProgress(TABLE_SHARE + (1 - TABLE_SHARE) * fraction);
  });

  const size = starts[graph.tables.length];
  const keepsTables = distances.byteLength + starts.byteLength + size * Float64Array.BYTES_PER_ELEMENT <= room;
  const tables = new Float64Array(keepsTables ? size : 0);
  for (const block of keepsTables ? graph.tables.keys() : []) tables.set(graph.tableOf(block, terrain), starts[block]);
  const arrays = [distances, Float64Array.of(roundingOf(distances)), keepsTables ? starts : new Int32Array(0), tables];
  return { kind: KIND, arrays };
}

/** The tables go into the map's own graph, where an edit drops only those that it touches. */
function load(map: AgentMap, { kind, arrays }: IndexData): PortalIndex | undefined {
  const [distances, rounding, starts, tables] = arrays as IndexArray[];
  if (kind !== KIND || !(distances instanceof Float32Array) || !(tables instanceof Float64Array)) return undefined;
  const whole = wholeGraph(map, map.terrain as Terrain);
  const graph = portalGraphOf(map);
  if (distances.length % whole.count !== 0) return undefined;
  for (let block = 0; block + 1 < starts.length; block++)
    graph.tables[block] ??= tables.subarray(starts[block], starts[block + 1]);
  const portals = Array.from({ length: whole.count - FIRST_PORTAL }, (_, row) =>
    graph.numberOfWaypoint(whole.point(FIRST_PORTAL + row)),
  );
  const rows = new Int32Array(graph.count).fill(-1);
  for (const [row, portal] of portals.entries()) rows[portal] = FIRST_PORTAL + row;
  const isDirected = map.cells.lanes !== undefined;
  const makeBound = (): LandmarkBound =>
    new LandmarkBound(distances, distances.length / whole.count, rounding[0], isDirected);
  return new PortalIndex(map, makeBound, rows);
}

export class PortalIndex implements Index {
  readonly changes: Changes;
  private readonly map: AgentMap;
  private readonly cheapest: number;
  private readonly makeBound: () => LandmarkBound;
  private readonly rows: Int32Array;

  constructor(map: AgentMap, makeBound: () => LandmarkBound, rows: Int32Array) {
    this.changes = new Changes(map.cells, 0);
    this.map = map;
    this.cheapest = map.cells.cheapest;
    this.makeBound = makeBound;
    this.rows = rows;
  }

  /** Landmarks stay good bounds while edits only add walls or raise costs. */
  makeGuide(): PortalGuide | undefined {
    const { changes, rows } = this;
    if (changes.hasFreedCells || changes.hasCheaperCells || this.map.cells.cheapest !== this.cheapest) return undefined;
    return { bound: this.makeBound(), rows };
  }
}
