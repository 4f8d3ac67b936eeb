// Keeps the two runs up with the scenario, a slice a frame, and plays them back.
import { batch, effect, signal } from '@preact/signals';
import type { Route } from 'anyangle';
import { Run } from './run.ts';
import { SHORTEST } from './scenario.ts';
import { dragging, frame, playing, scenario } from './store.ts';

export interface Race {
  runs: Run[];
  /** The shortest path under the same rule, where that can be known. */
  shortest: Route | undefined;
  /** The number of frames of the longer recording, so far. */
  frames: number;
  /** Both runs are answered and recorded. */
  ready: boolean;
}

export const race = signal<Race>({ runs: [], shortest: undefined, frames: 0, ready: false });

/** The speeds of playback, in steps a second. */
export const SPEEDS = [1, 3, 10, 30, 100, 1000, 10_000];
/** An index into `SPEEDS`. */
export const speed = signal(2);

/** Each piece of work gets this long in a frame. */
const SLICE_MS = 5;
/** Longer searches than this are not recorded during a drag. */
const HASTY_EXPANSIONS = 600;

export function startRacing(): void {
  effect(() => {
    const runs = scenario.value.entrants.map((runner) => new Run(scenario.value, runner));
    const reference = new Run(scenario.value, SHORTEST);
    let request = 0;
    const work = (): void => {
      const solved = [...runs, reference].filter((run) => !run.solve(SLICE_MS)).length === 0;
      // On a large map a recording would be out of date before it was done.
      const hurried = dragging.peek() && runs.some((run) => (run.route?.stats.expansions ?? 0) > HASTY_EXPANSIONS);
      const ready = solved && !hurried && runs.filter((run) => !run.record(SLICE_MS)).length === 0;
      const timed = ready && runs.filter((run) => !run.retime(SLICE_MS)).length === 0;
      race.value = {
        runs,
        shortest: reference.route,
        frames: Math.max(...runs.map((run) => run.recording?.frameCount ?? 0)),
        ready,
      };
      if (!timed) request = requestAnimationFrame(work);
    };
    work();
    return () => {
      cancelAnimationFrame(request);
      for (const run of [...runs, reference]) run.cancel();
    };
  });

  effect(() => {
    if (!playing.value) return;
    let last = performance.now();
    let owed = 1;
    let request = requestAnimationFrame(function tick(now) {
      owed += (Math.max(0, now - last) / 1000) * SPEEDS[speed.value];
      last = now;
      request = requestAnimationFrame(tick);
      if (owed >= 1) seek((frame.value ?? 0) + Math.floor(owed));
      owed %= 1;
    });
    return () => {
      cancelAnimationFrame(request);
    };
  });
}

/** The last frame is the finished race. */
export function seek(wanted: number): void {
  const { frames, ready } = race.value;
  const finished = wanted === Infinity || (ready && wanted > frames);
  batch(() => {
    frame.value = finished ? null : Math.max(0, Math.min(wanted, frames));
    if (finished) playing.value = false;
  });
}

export function step(by: number): void {
  playing.value = false;
  seek((frame.value ?? race.value.frames + 1) + by);
}

export function togglePlay(): void {
  batch(() => {
    frame.value ??= 0;
    playing.value = !playing.value;
  });
}
