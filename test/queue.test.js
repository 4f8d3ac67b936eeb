// The order in which a PathQueue answers.
import { Grid, PathQueue, Planner, thetaStar } from 'anyangle';
import { expect, test } from 'vitest';
import { rooms } from './support/maps.js';
import { at } from './support/routes.js';

const planner = new Planner(rooms(256), { algorithm: thetaStar() });
const BUDGET = { expansions: 200 };
const long = (index) => planner.search(at(2 + (index % 28), 2), at(250, 250));
const short = () => planner.search(at(5, 5), at(7, 5));
planner.findPath(at(2, 2), at(250, 250));

function framesUntilDone(queue, search, options, eachFrame = () => {}) {
  let [frames, isDone] = [0, false];
  queue.add(search, { ...options, onDone: () => (isDone = true) });
  for (; !isDone; frames++) {
    eachFrame();
    queue.update(BUDGET);
  }
  return frames;
}

test.each([1, 2, 3, 4, 50, 200])(
  'a search of one frame is answered within three, behind 60 that have had %i',
  (age) => {
    const ends = [at(3, 3), at(30, 22)];
    const { expansions } = planner.findPath(...ends).stats;
    expect(expansions).toBeLessThan(BUDGET.expansions);
    const queue = new PathQueue();
    for (let index = 0; index < 60; index++) queue.add(long(index));
    for (let frame = 0; frame < age; frame++) queue.update(BUDGET);
    for (let index = 0; index < 45; index++) queue.add(short());
    expect(framesUntilDone(queue, planner.search(...ends))).toBeLessThanOrEqual(3);
    expect(queue.size).toBe(60);
  },
);

test('a short order is answered at once from the middle of a batch of long ones', () => {
  const queue = new PathQueue();
  const answers = [];
  for (let index = 0; index < 61; index++)
    queue.add(index === 30 ? short() : long(index), { onDone: () => answers.push(index) });
  queue.update(BUDGET);
  expect(answers).toEqual([30]);
});

test('a stream of new searches does not starve an old one', () => {
  const alone = framesUntilDone(new PathQueue(), long(0));
  const queue = new PathQueue();
  expect(framesUntilDone(queue, long(0), {}, () => queue.add(long(1)))).toBeLessThanOrEqual(3 * alone);
});

test('a higher priority goes first', () => {
  const alone = framesUntilDone(new PathQueue(), long(0));
  const queue = new PathQueue();
  queue.add(long(1));
  expect(framesUntilDone(queue, long(0), { priority: 1 }, () => queue.add(long(2), { priority: 0.5 }))).toBe(alone);
});

test('answers that need no search are charged too', () => {
  const prepared = new Planner(rooms(128));
  prepared.prepare();
  const queue = new PathQueue();
  for (let index = 0; index < 5000; index++) queue.add(prepared.search(at(3, 3), at(100 + (index % 20), 120)));
  queue.update({ expansions: 10 });
  expect(queue.size).toBe(4990);
});

test('onDone runs inside update, may queue and cancel, and loses nothing if it throws', async () => {
  const queue = new PathQueue();
  const open = new Planner(new Grid(9, 9));
  const trip = (x) => open.search(at(0, 0), at(x, 0));
  const seen = [];
  const note = ({ length }) => seen.push(length);
  const order = new AbortController();
  const dropped = trip(5);
  const first = queue.add(trip(1), {
    onDone(route) {
      note(route);
      order.abort();
      dropped.cancel();
      queue.add(trip(6), { onDone: note });
    },
  });
  queue.add(trip(2), { signal: order.signal, onDone: note });
  queue.add(trip(3), { onDone: () => expect.unreachable('from the game') });
  queue.add(trip(4), { onDone: note });
  queue.add(dropped, { onDone: note });
  expect(() => queue.update({})).toThrow('from the game');
  queue.update({});
  expect([seen, queue.size, (await first).length]).toEqual([[1, 6, 4], 0, 1]);
});

test('bad options are refused, and nothing is queued', () => {
  const queue = new PathQueue();
  expect(() => queue.add(short(), { priority: NaN })).toThrow(/priority/);
  expect(() => queue.add(short(), { onDone: 1 })).toThrow(/onDone/);
  expect(queue.size).toBe(0);
});
