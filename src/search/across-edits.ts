import { type Task, whenBudgetAllows } from './budget.ts';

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
  let made: { attempt: A; answer: R } | undefined;
  for (let doubts = 0; ;) {
    const attempt = yield* whenBudgetAllows(begin);
    const verdict = made && review(made.answer, made.attempt, attempt);
    if (made && verdict === 'holds') return made.answer;
    if (made && verdict === 'in-doubt' && ++doubts > 1) {
      // What is left of this slice may still be enough for the best answer.
      const step = attempt.task.next();
      attempt.task.return(made.answer);
      return step.done ? step.value : made.answer;
    }
    const answer = yield* attempt.task;
    if (attempt.version === grid.version) return answer;
    made = { attempt, answer };
  }
}
