import type { SearchContext } from './best-first.ts';
import type { Task } from './budget.ts';

/** An answer, and the oldest version of the grid that went into it. */
export interface Versioned {
  readonly version: number;
}

/** What edits have done to an answer. */
export type Verdict =
  /** Nothing that matters. */
  | 'holds'
  /** It is still legal, but perhaps no longer the best. */
  | 'in-doubt'
  /** It is no longer legal. */
  | 'broken';

export interface EditableQuery<A extends Versioned> {
  /** `earlier` is the number of searches before this one. */
  search(earlier: number): Task<A>;
  review(answer: A): Task<Verdict>;
  /** Makes a broken answer legal again, if a little work can. */
  mend?(answer: A): Task<A | undefined>;
}

/**
 * Answers a query for the grid as it is when the answer comes.
 *
 * A search carries on across edits, and its answer is then reviewed. If the answer is broken or in doubt, there is a
 * second search. From then on a legal answer is good enough, and a broken one is mended, so that steady edits cannot
 * starve the query. Without a budget there is no hurry, and searches go on until an answer holds.
 */
export function* acrossEdits<A extends Versioned>(
  grid: Versioned,
  context: SearchContext,
  query: EditableQuery<A>,
): Task<A> {
  for (let earlier = 0; ; earlier++) {
    let answer: A | undefined = yield* query.search(earlier);
    if (answer.version === grid.version) return answer;
    while (answer) {
      const verdict: Verdict = yield* query.review(answer);
      const settles = earlier > 0 && context.meter.isLimited;
      if (verdict === 'holds' || (verdict === 'in-doubt' && settles)) return answer;
      answer = settles && query.mend ? yield* query.mend(answer) : undefined;
    }
  }
}
