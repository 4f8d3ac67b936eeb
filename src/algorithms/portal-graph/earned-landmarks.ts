// A map that is asked often makes landmarks by itself.
//
// It begins once its searches have taken as long as making the landmarks will take. From then on, each query spends
// twice as much on the landmarks as on its own search. Landmarks change no path, because the cheapest way is unique.
import type { Terrain } from '../../geometry/terrain.ts';
import { SearchContext } from '../../search/best-first.ts';
import { Meter } from '../../search/budget.ts';
import { directionOf, LandmarkBound, LandmarkChooser, roundingOf } from '../landmarks.ts';
import type { Links } from '../links/links.ts';
import type { PortalGraph } from './graph.ts';
import { type PortalGuide, PortalSearch } from './search.ts';

/**
 * The number of landmarks.
 * Twice as many would save a further quarter of the expansions, but be ready twice as late.
 */
const COUNT = 8;
/**
 * Landmarks wait until searches have met one portal for this many free cells.
 * Open ground has a portal for 36 cells, so that is about half of all.
 * Meeting the rest then at most doubles the memory.
 */
const CELLS_PER_PORTAL = 80;
/** A portal's share of its block's table takes about as long as this many expansions. */
const TABLE_EFFORT = 64;
/** Landmarks are built in steps of this many expansions. */
const SLICE = 32;

export class EarnedLandmarks {
  private readonly graph: PortalGraph;
  private version = -1;
  /** The expansions that searches have earned since the last edit, less those spent on building. */
  private credit = 0;
  /**
   * Building waits until searches have expanded this many times the number of portals.
   * Each edit that undoes some building doubles it.
   */
  private patience = COUNT + 2;
  private building: Generator<number, void> | undefined;
  private makeBound: (() => LandmarkBound) | undefined;

  constructor(graph: PortalGraph) {
    this.graph = graph;
  }

  makeGuide(): PortalGuide | undefined {
    this.followEdits();
    return this.makeBound && { bound: this.makeBound() };
  }

  /** Call it after a search that had no guide, with a portal that it reached and all of the map's links. */
  earn(expansions: number, portal: number, links: Links, meter: Meter): void {
    const { count, map } = this.graph;
    // Landmarks take for granted that whatever a portal leads to leads back to it.
    if (links.hops.some(({ link }) => link.oneWay)) return;
    this.followEdits();
    this.credit += this.building ? 2 * expansions : expansions;
    const isDue = this.credit > this.patience * count && count * CELLS_PER_PORTAL > map.cells.freeCount;
    if (isDue && !this.building) {
      this.building = this.build(portal, links);
      this.credit = 0;
    }
    while (this.building && this.credit > 0 && !meter.late) this.credit -= this.building.next().value ?? Infinity;
  }

  private followEdits(): void {
    if (this.version === this.graph.map.version) return;
    if (this.building) this.patience *= 2;
    this.version = this.graph.map.version;
    this.credit = 0;
    this.building = undefined;
    this.makeBound = undefined;
  }

  /** Builds the landmarks a step at a time. It yields the work of each step, in expansions. */
  private *build(seed: number, links: Links): Generator<number, void> {
    const { graph } = this;
    const search = new PortalSearch();
    // On lanes each landmark bounds only one way round, so twice as many are needed.
    const isDirected = graph.map.cells.lanes !== undefined;
    const landmarks = isDirected ? 2 * COUNT : COUNT;
    let chooser: LandmarkChooser | undefined;
    for (let from = seed; from >= 0;) {
      const context = new SearchContext();
      search.begin(graph, graph.map.terrain as Terrain, context);
      const { frontier } = search.floodFromNode(
        from,
        isDirected ? directionOf(chooser?.chosen ?? 0) : 'forwards',
        links,
      );
      for (let isDone = false; !isDone;) {
        const { count } = graph;
        context.meter = new Meter({ expansions: SLICE });
        isDone = search.floodTo(Infinity) > 0;
        yield SLICE + TABLE_EFFORT * (graph.count - count);
      }
      chooser ??= new LandmarkChooser(graph.count, landmarks);
      from = chooser.add((portal) => frontier.costTo(portal));
    }
    const { table } = chooser as LandmarkChooser;
    const rounding = roundingOf(table);
    this.makeBound = () => new LandmarkBound(table, landmarks, rounding, isDirected);
  }
}
