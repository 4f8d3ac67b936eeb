import { useEffect, useRef, useState } from 'preact/hooks';

/**
 * The most seconds that one frame simulates.
 * A tab that has been hidden reports one vast frame, and a slow machine must not fall ever further behind.
 */
const LONGEST_FRAME = 1 / 30;
/** The share of the mean time that the latest frame makes up. */
const SMOOTHING = 0.1;

export interface Simulation {
  update(seconds: number): void;
  /** Could an update change anything? */
  readonly isBusy: boolean;
}

/**
 * Updates a simulation and draws its view in every frame, until all is at rest.
 * `wake` sets it going again after a command.
 */
export function useFrames(simulation: Simulation): { ms: number; wake: () => void } {
  const [{ ms }, setFrame] = useState({ ms: 0 });
  /** A command may take some frames to show in any unit's state. */
  const awakeUntil = useRef(0);
  const [isResting, setResting] = useState(false);
  useEffect(() => {
    setResting(false);
  }, [simulation]);
  useEffect(() => {
    if (isResting) return undefined;
    let last = performance.now();
    let request = requestAnimationFrame(function tick(now) {
      const began = performance.now();
      simulation.update(Math.min(LONGEST_FRAME, Math.max(1, now - last) / 1000));
      const took = performance.now() - began;
      last = now;
      setFrame((mean) => ({ ms: mean.ms + SMOOTHING * (took - mean.ms) }));
      if (now < awakeUntil.current || simulation.isBusy) request = requestAnimationFrame(tick);
      else setResting(true);
    });
    return () => {
      cancelAnimationFrame(request);
    };
  }, [simulation, isResting]);
  const wake = (): void => {
    awakeUntil.current = performance.now() + 2000;
    setResting(false);
  };
  return { ms, wake };
}
