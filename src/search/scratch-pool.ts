/**
 * Keeps one piece of scratch memory between searches.
 * Searches that overlap get a piece each, and only the last to be given back is kept.
 */
export class ScratchPool<T> {
  private kept: T | undefined;
  private readonly make: () => T;

  constructor(make: () => T) {
    this.make = make;
  }

  take(): T {
    const scratch = this.kept ?? this.make();
    this.kept = undefined;
    return scratch;
  }

  giveBack(scratch: T): void {
    this.kept = scratch;
  }
}
