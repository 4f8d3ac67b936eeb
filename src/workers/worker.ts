// The program that each worker of a pool runs.
import type { Planner } from '../planner/planner.ts';
import { loadPlanner } from '../planner/saved.ts';
import type { Reply, Request } from './messages.ts';
import { nodeThreads } from './node-threads.ts';

let planner: Planner;

function answer({ saved, edits, sights, queries }: Request): Reply {
  try {
    if (saved) planner = loadPlanner(saved);
    for (let at = 0; at < edits.length; at += 3) planner.grid.setCost(edits[at], edits[at + 1], edits[at + 2]);
    const grids = [planner.grid, ...sights.map((bytes) => loadPlanner(bytes).grid)];
    const routes = queries.map(({ start, goal, options, sight }) =>
      planner.findPath(start, goal, sight === undefined ? options : { ...options, sight: grids[sight + 1] }),
    );
    return { routes };
  } catch (error) {
    return { error };
  }
}

const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
port.onmessage = (event: MessageEvent<Request>): void => {
  port.postMessage(answer(event.data));
};
