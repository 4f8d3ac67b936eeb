import type { IndexData } from '../algorithms/algorithm.ts';
import type { LinkData } from '../grid/link.ts';
import { cellsIn } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import type { Planner } from '../planner/planner.ts';
import { savePlanner } from '../planner/saved.ts';
import type { Request } from './messages.ts';

/** Past this many edited cells, sending the whole planner is quicker. */
const MOST_EDITED_CELLS = 16384;

/** The state of the planner that a worker's copy was last brought to. */
export interface CopyState {
  version: number;
  index: IndexData | undefined;
  links: readonly LinkData[];
}

/** Works out what a worker needs for its copy of the planner to be up to date. */
export class Mirror {
  private readonly planner: Planner;
  private shared: (CopyState & { saved: Uint8Array }) | undefined;

  constructor(planner: Planner) {
    this.planner = planner;
  }

  get state(): CopyState {
    const { log, links } = this.planner.grid[STATE].cells;
    return { version: log.version, index: this.planner[STATE].preparation?.data, links };
  }

  updateFor(copy: CopyState | undefined): Pick<Request, 'saved' | 'edits'> {
    const { grid } = this.planner;
    const { index, links } = this.state;
    const { log, lanesVersion } = grid[STATE].cells;
    const boxes = copy ? log.since(copy.version) : [];
    // A change of index, links or lanes sends the whole planner. So does a `reframe`, which makes a new list of links.
    // The worker cannot be left to drop its index by itself: if edits undo each other, its copy keeps the index.
    const hasSameParts = copy && index === copy.index && links === copy.links;
    const takesEdits = hasSameParts && lanesVersion <= copy.version;
    if (!takesEdits || cellsIn(boxes) > MOST_EDITED_CELLS) return { saved: this.saved(), edits: [] };
    const edits: number[] = [];
    for (const { left, top, right, bottom } of boxes) {
      for (let row = top; row <= bottom; row++)
        for (let col = left; col <= right; col++) edits.push(col, row, grid.getCost(col, row));
    }
    return { edits };
  }

  /**
   * The planner as bytes.
   * They are in shared memory where the platform has it, so that all workers read one index.
   * Elsewhere, each worker gets a copy when they are posted.
   */
  private saved(): Uint8Array {
    const { state } = this;
    if (this.shared?.version === state.version && this.shared.index === state.index) return this.shared.saved;
    let saved = savePlanner(this.planner);
    if (typeof SharedArrayBuffer === 'function') {
      const own = saved;
      saved = new Uint8Array(new SharedArrayBuffer(own.length));
      saved.set(own);
    }
    this.shared = { ...state, saved };
    return saved;
  }
}
