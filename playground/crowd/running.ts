import type { Crowd, Unit } from 'anyangle/crowd';
import type { Simulation } from '../canvas/use-frames.ts';

/** A waiting unit goes on by itself when there is room, so the crowd must keep running for it too. */
function isBusy({ state, velocity }: Unit): boolean {
  const isOnItsWay = state === 'planning' || state === 'moving' || state === 'waiting';
  return isOnItsWay || velocity.x !== 0 || velocity.y !== 0;
}

/** A scene whose simulation is a crowd. */
export abstract class Running implements Simulation {
  abstract crowd: Crowd;

  get isBusy(): boolean {
    return this.crowd.units.some(isBusy);
  }

  update(seconds: number): void {
    this.crowd.update(seconds, { ms: 2 });
  }
}
