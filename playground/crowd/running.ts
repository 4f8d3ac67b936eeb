import type { Crowd, Unit } from 'anyangle/crowd';
import type { Simulation } from '../canvas/use-frames.ts';

/** One that waits goes on by itself when there is room, so the crowd must keep running for it. */
const isBusy = ({ state, velocity }: Unit): boolean =>
  state === 'planning' || state === 'moving' || state === 'waiting' || velocity.x !== 0 || velocity.y !== 0;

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
