// What the reader has done with the lesson.
import * as v from 'valibot';
import { kept } from '../model/kept.ts';

const finite = v.pipe(v.number(), v.finite());
const Point = v.object({ x: finite, y: finite });
const Changes = v.partial(
  v.object({
    start: Point,
    goal: Point,
    rule: v.picklist(['touch', 'squeeze', 'centers']),
    radius: v.pipe(finite, v.minValue(0)),
  }),
);
const Figure = v.object({ changes: Changes, frame: v.nullable(finite), time: v.optional(finite) });

/**
 * The state of each figure that the reader has touched, by title: the changes to its scenario, and the step or
 * time on show.
 */
export const figures = kept('figures', v.record(v.string(), Figure), {});
/** How far down the page they have read, in pixels. */
export const readingPlace = kept('place', finite, 0);
