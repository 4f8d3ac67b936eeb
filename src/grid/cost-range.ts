/** What the planners need to know of a set of costs. */
export class CostRange {
  cheapest = Infinity;
  /** The least cost above `cheapest`. */
  second = Infinity;
  dearest = 0;
  cheapestCount = 0;
  count = 0;

  add(cost: number, cells: number): void {
    this.count += cells;
    if (cost > this.dearest) this.dearest = cost;
    if (cost === this.cheapest) this.cheapestCount += cells;
    else if (cost > this.cheapest) this.second = Math.min(this.second, cost);
    else [this.second, this.cheapest, this.cheapestCount] = [this.cheapest, cost, cells];
  }

  merge(other: CostRange): void {
    if (other.count === 0) return;
    this.add(other.cheapest, other.cheapestCount);
    if (other.second < Infinity) this.add(other.second, other.count - other.cheapestCount);
    this.dearest = Math.max(this.dearest, other.dearest);
  }
}
