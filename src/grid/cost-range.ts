/** What the planners need to know of a set of costs. */
export class CostRange {
  cheapest = Infinity;
  /** The least cost above `cheapest`. */
  second = Infinity;
  dearest = 0;
  /** The greatest `against` of any lane among the cells. */
  mostAgainst = 1;
  /** How many cells cost `cheapest`. */
  cheapestCount = 0;
  /** How many cells cost `second`. */
  secondCount = 0;
  /** How many cells there are in all. */
  count = 0;

  add(cost: number, cells: number): void {
    this.count += cells;
    if (cost > this.dearest) this.dearest = cost;
    if (cost === this.cheapest) this.cheapestCount += cells;
    else if (cost === this.second) this.secondCount += cells;
    else if (cost < this.cheapest) {
      this.second = this.cheapest;
      this.secondCount = this.cheapestCount;
      this.cheapest = cost;
      this.cheapestCount = cells;
    } else if (cost < this.second) {
      this.second = cost;
      this.secondCount = cells;
    }
  }

  merge(other: CostRange): void {
    if (other.count === 0) return;
    this.add(other.cheapest, other.cheapestCount);
    if (other.second < Infinity) this.add(other.second, other.secondCount);
    this.count += other.count - other.cheapestCount - other.secondCount;
    this.dearest = Math.max(this.dearest, other.dearest);
    this.mostAgainst = Math.max(this.mostAgainst, other.mostAgainst);
  }
}
