import type { SearchContext } from './best-first.ts';
import type { Task } from './budget.ts';

/** An answer, and the oldest version of the grid that went into it. */
export interface Versioned {
  readonly version: number;
}

/** What edits have done to an answer: nothing that matters, left it legal but perhaps no longer the best, or broken it. */
export type Verdict = 'holds' | 'in-doubt' | 'broken';

export interface EditableQuery<A extends Versioned> {
  /** `earlier` is the number of searches before this one. */
  search(earlier: number): Task<A>;
  review(answer: A): Task<Verdict>;
  /** Makes a broken answer legal again, if a little work can. */
  mend?(answer: A): Task<A | undefined>;
}

/**
 * Answers a query for the grid as it is when the answer comes. A search carries on across edits, and its answer is
 * then reviewed. If that is broken or in doubt, there is a second search. After it a legal answer is good enough,
 * and a broken one is mended, so that steady edits cannot starve the query. With no budget there is time for the best.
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
