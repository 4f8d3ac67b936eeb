import { persist, type Task } from './budget.ts';

/** One try at a query, set up for one version of the grid. */
export interface Attempt<R> {
  readonly version: number;
  readonly task: Task<R>;
}

/** What edits have done to an answer: nothing that matters, left it legal but perhaps no longer the best, or broken it. */
export type Verdict = 'holds' | 'in-doubt' | 'broken';

/**
 * Answers a query for the grid as it is when the answer comes. A search carries on across edits, and its answer
 * is then reviewed beside the attempt that would come next. A broken answer means a new search. So does one in
 * doubt, but only once: after that a legal answer is good enough, so that steady edits cannot starve the query.
 */
export function* acrossEdits<R, A extends Attempt<R>>(
  grid: { readonly version: number },
  begin: () => A,
  review: (answer: R, made: A, next: A) => Verdict,
): Task<R> {
  let attempt = yield* persist(begin);
  for (let doubts = 0; ;) {
    const made = attempt;
    const answer = yield* made.task;
    if (made.version === grid.version) return answer;
    attempt = yield* persist(begin);
    const verdict = review(answer, made, attempt);
    if (verdict === 'holds') return answer;
    if (verdict === 'broken' || ++doubts === 1) continue;
    // What is left of this slice may still be enough for the best answer.
    const step = attempt.task.next();
    attempt.task.return(answer);
    return step.done ? step.value : answer;
  }
}
