/** One query, with two or three coordinates to a point, or the reason why its line could not be read. */
export type QueryRow =
  | {
      line: number;
      start: number[];
      goal: number[];
      /** From a column called id or name. */
      name?: string;
      /** Tables: the numbers in the `further` columns that `readQueries` was asked for. Empty cells are left out. */
      values?: Partial<Record<string, number>>;
      /** Scenarios: the published length of the path. */
      length?: number;
      /** 2D scenarios: the width and height of the map that the query was made for. */
      mapSize?: number[];
    }
  | { line: number; error: string };

export interface QueryList {
  /** A MovingAI scenario, whose coordinates are cell indices. */
  isScenario: boolean;
  rows: QueryRow[];
  /** The maps that a scenario's rows were made for. */
  mapNames?: string[];
  /** The names of a table's columns that were not read, if there are any. */
  unreadColumns?: string[];
}
