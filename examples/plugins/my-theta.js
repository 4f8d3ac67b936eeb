// Theta* and Lazy Theta* as plug-ins. docs/plug-ins.md explains them.
import { defineAlgorithm } from 'anyangle';

export const myTheta = defineAlgorithm({
  name: 'my-theta',
  expand(search, vertex) {
    const parent = search.parent(vertex);
    for (const next of search.neighbors(vertex)) search.offer(next, search.sees(parent, next) ? parent : vertex);
  },
});

export const myLazyTheta = defineAlgorithm({
  name: 'my-lazy-theta',
  expand(search, vertex) {
    for (const next of search.neighbors(vertex)) search.offer(next, search.parent(vertex));
  },
  settle(search, vertex) {
    if (search.sees(search.parent(vertex), vertex)) return;
    for (const next of search.neighbors(vertex)) if (search.isClosed(next)) search.offer(vertex, next);
  },
});
