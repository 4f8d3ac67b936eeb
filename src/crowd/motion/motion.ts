// One step of all bodies. Each has a wish; this knows nothing of why.
import { norm } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { anticipate } from './anticipation.ts';
import { AWAY, type Body, HOLDING, STEERED, WALKING } from './body.ts';
import { Contacts } from './contacts.ts';
import { isYielding, loadRank, unloadRank } from './right-of-way.ts';
import {
  AGILITY,
  ASIDE_X,
  ASIDE_Y,
  BLOCKER,
  FLAGS,
  GROUND,
  HAS_VERGES,
  IS_AT_WALL,
  IS_BENT,
  IS_EXACT,
  LAST_LIMIT,
  LIMIT,
  LONGEST_MOVE,
  MODE,
  MOVE_X,
  MOVE_Y,
  RADIUS,
  RECORD,
  RESTLESS_FOR,
  SPEED,
  THROTTLE,
  Throng,
  TOUCHES,
  VX,
  VY,
  WISH_X,
  WISH_Y,
  YIELD_X,
  YIELD_Y,
} from './throng.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { groundCost, WallLimits } from './walls.ts';

/** The most passes over the contacts, by what the last one found. A heap at rest needs many, to spread. */
const PASSES = [0, 4, 16];
/** One that rests keeps this share of its velocity after a push, which evens out a run of pushes. */
const GLIDE = 0.5;
/** The widest turn in one step, 37°, and the share of its speed below which a body may turn on the spot. */
const [TURN_COS, TURN_SIN, CREEPING] = [0.8, 0.6, 0.05];
/** A push may make a body this much faster than its speed. */
const PUSHED = 1.2;
/** One that gives way backs off at this share of its speed. */
const BACKING_OFF = 0.7;
/** Others do not crowd a body onto ground that is this many times dearer than where it is and where it is going. */
const VERGE = 1.9;
/** A body has stalled below this share of its speed. Its slowness follows that within this many seconds. */
const STALLED = 0.2;
const MEMORY = 0.6;

/** A step is `begin`, `add` for every body, `solve`, and then `move` for every body in the same order. */
export class Motion {
  private readonly throng = new Throng();
  private readonly contacts = new Contacts();
  private readonly walls = new WallLimits();
  /** The records that have a wall near. */
  private nearWalls: number[] = [];
  private seconds = 0;
  private longestMove = 0;
  private moved = 0;

  /** `fastest` is the greatest speed that any body has on its ground. */
  begin(count: number, seconds: number, fastest: number): void {
    this.throng.clear(count);
    this.seconds = seconds;
    this.longestMove = PUSHED * fastest * seconds;
    this.walls.end = this.moved = 0;
    this.nearWalls = [];
  }

  /** For a body that meets others. */
  add(body: Body): void {
    if (body.mode === AWAY) return;
    const { throng, walls, seconds } = this;
    const { records } = throng;
    const at = throng.add(body, seconds);
    const { end } = walls;
    loadRank(records, at, body, seconds);
    walls.add(body.planner, body, LONGEST_MOVE * body.radius);
    records[at + LAST_LIMIT] = walls.end;
    if (walls.end > end) this.nearWalls.push(at);
    if (body.mode === WALKING && body.planner[STATE].map.cells.costs) records[at + FLAGS] += HAS_VERGES;
  }

  solve(): void {
    const { throng, contacts } = this;
    const end = RECORD * throng.bodies.length;
    if (end === 0) return;
    throng.findPairs();
    anticipate(throng, this.seconds);
    contacts.find(throng, this.longestMove);
    for (let at = 0; at < end; at += RECORD) this.propose(at);
    for (let pass = 1; pass < PASSES[contacts.separate(throng)]; pass++)
      for (const at of this.nearWalls) if (!isExact(throng.records, at)) this.slide(at);
    for (let at = 0; at < end; at += RECORD) this.restrict(at);
    contacts.forbidDeepOverlaps(throng);
  }

  move(body: Body): void {
    const { records, bodies } = this.throng;
    if (bodies[this.moved] !== body) {
      moveAlone(body, this.seconds);
      return;
    }
    const at = RECORD * this.moved++;
    unloadRank(records, at, body);
    body.blocker = records[at + BLOCKER] < 0 ? undefined : bodies[records[at + BLOCKER] / RECORD];
    body.isAtWall = (records[at + FLAGS] & IS_AT_WALL) !== 0;
    body.isCrowded = (records[at + FLAGS] & IS_BENT) !== 0;
    body.touches = records[at + TOUCHES] | 0;
    body.restlessFor = records[at + RESTLESS_FOR];
    makeMove(body, records[at + MOVE_X], records[at + MOVE_Y], this.seconds);
  }

  /** Eases a velocity towards its wish, as bent by the bodies ahead. */
  private propose(at: number): void {
    const { records } = this.throng;
    const perSpeed = this.seconds / records[at + GROUND];
    const mode = records[at + MODE];
    const vx = records[at + VX];
    const vy = records[at + VY];
    // One with no speed at all can still be pushed out of an overlap.
    const fastest = records[at + LIMIT] || 4 * records[at + RADIUS];
    records[at + LIMIT] = Math.min(LONGEST_MOVE * records[at + RADIUS], PUSHED * fastest * perSpeed);
    if (mode <= HOLDING) {
      const glides = mode < HOLDING && records[at + RESTLESS_FOR] > 0 && norm(vx, vy) > 0.05 * fastest * perSpeed;
      records[at + MOVE_X] = glides ? GLIDE * vx : 0;
      records[at + MOVE_Y] = glides ? GLIDE * vy : 0;
      return;
    }
    let x = records[at + WISH_X];
    let y = records[at + WISH_Y];
    if (isYielding(records, at)) {
      x = BACKING_OFF * records[at + SPEED] * perSpeed * records[at + YIELD_X];
      y = BACKING_OFF * records[at + SPEED] * perSpeed * records[at + YIELD_Y];
      records[at + FLAGS] += IS_BENT;
    } else if (
      mode === WALKING &&
      (records[at + ASIDE_X] !== 0 || records[at + ASIDE_Y] !== 0 || records[at + THROTTLE] < 1)
    ) {
      const wished = norm(x, y);
      const aside = Math.min(1, (1.5 * wished) / norm(records[at + ASIDE_X], records[at + ASIDE_Y]));
      x = x * records[at + THROTTLE] + aside * records[at + ASIDE_X];
      y = y * records[at + THROTTLE] + aside * records[at + ASIDE_Y];
      const share = Math.min(1, wished / norm(x, y));
      x *= share;
      y *= share;
      records[at + FLAGS] += IS_BENT;
    }
    const easing = records[at + AGILITY] / norm(x - vx, y - vy);
    const isEased = easing < 1 && (records[at + FLAGS] & (IS_BENT | IS_EXACT)) !== IS_EXACT;
    records[at + MOVE_X] = isEased ? vx + easing * (x - vx) : x;
    records[at + MOVE_Y] = isEased ? vy + easing * (y - vy) : y;
  }

  private slide(at: number): boolean {
    const { walls } = this;
    const { records } = this.throng;
    const first = at > 0 ? records[at - RECORD + LAST_LIMIT] | 0 : 0;
    return (
      first < records[at + LAST_LIMIT] && walls.restrict(first, records[at + LAST_LIMIT] | 0, records, at + MOVE_X)
    );
  }

  /** Keeps a move within the body's speed, off dear ground, and out of the walls. */
  private restrict(at: number): void {
    const { records, bodies } = this.throng;
    const length = norm(records[at + MOVE_X], records[at + MOVE_Y]);
    if (length === 0 || isExact(records, at)) return;
    if (length > records[at + LIMIT]) {
      records[at + MOVE_X] *= records[at + LIMIT] / length;
      records[at + MOVE_Y] *= records[at + LIMIT] / length;
    }
    limitTurn(records, at, (CREEPING * records[at + SPEED] * this.seconds) / records[at + GROUND]);
    if (records[at + FLAGS] & HAS_VERGES) keepOffVerge(bodies[at / RECORD], records, at);
    const wishX = records[at + WISH_X];
    const wishY = records[at + WISH_Y];
    const meant = records[at + MOVE_X] * wishX + records[at + MOVE_Y] * wishY;
    if (!this.slide(at)) return;
    records[at + FLAGS] += IS_AT_WALL;
    const headway = records[at + MOVE_X] * wishX + records[at + MOVE_Y] * wishY;
    if (records[at + MODE] !== WALKING || !(meant > 0 && headway < meant / 2)) return;
    // Only the way itself leads through a gap that is just as wide as the body.
    const wished = norm(wishX, wishY);
    const part = Math.min(1, Math.max(meant / wished, records[at + AGILITY]) / wished);
    const body = bodies[at / RECORD];
    if (!canWalk(body.planner, body, { x: body.x + part * wishX, y: body.y + part * wishY })) return;
    records[at + MOVE_X] = part * wishX;
    records[at + MOVE_Y] = part * wishY;
  }
}

/** Keeps of a move only its part within the widest turn from the last one, unless that was at most `creeping` long. So a body stops before it turns back. */
function limitTurn(records: Float64Array, at: number, creeping: number): void {
  const last = norm(records[at + VX], records[at + VY]);
  if (last <= creeping) return;
  const dx = records[at + VX] / last;
  const dy = records[at + VY] / last;
  const ahead = records[at + MOVE_X] * dx + records[at + MOVE_Y] * dy;
  const aside = records[at + MOVE_Y] * dx - records[at + MOVE_X] * dy;
  if (Math.abs(aside) * TURN_COS <= ahead * TURN_SIN) return;
  const length = Math.max(0, ahead * TURN_COS + Math.abs(aside) * TURN_SIN);
  const sin = Math.sign(aside) * TURN_SIN;
  records[at + MOVE_X] = length * (TURN_COS * dx - sin * dy);
  records[at + MOVE_Y] = length * (TURN_COS * dy + sin * dx);
}

/** Is it about to make the very move that is known to be clear? */
const isExact = (records: Float64Array, at: number): boolean =>
  (records[at + FLAGS] & IS_EXACT) !== 0 &&
  records[at + MOVE_X] === records[at + WISH_X] &&
  records[at + MOVE_Y] === records[at + WISH_Y];

/** If the move ends on much dearer ground than the wish does, it keeps only its part along one of the grid's axes, or along the wish. */
function keepOffVerge(body: Body, records: Float64Array, at: number): void {
  const { planner, wishX, wishY } = body;
  const [x, y] = [records[at + MOVE_X], records[at + MOVE_Y]];
  const costAfter = (dx: number, dy: number): number =>
    groundCost(planner, { x: body.x + dx, y: body.y + dy }, wishX, wishY);
  const cost = costAfter(x, y);
  if (cost < VERGE * body.ground || cost < VERGE * costAfter(wishX, wishY)) return;
  const axis = planner.grid[STATE].transform.turn({ x: 1, y: 0 });
  const length = norm(wishX, wishY) || 1;
  records[at + MOVE_X] = records[at + MOVE_Y] = 0;
  let longest = 0;
  for (const [dx, dy] of [
    [axis.x, axis.y],
    [-axis.y, axis.x],
    [wishX / length, wishY / length],
  ]) {
    const along = x * dx + y * dy;
    if (Math.abs(along) <= longest || costAfter(along * dx, along * dy) >= cost) continue;
    [records[at + MOVE_X], records[at + MOVE_Y], longest] = [along * dx, along * dy, Math.abs(along)];
  }
}

/** For one that meets nobody. */
function moveAlone(body: Body, seconds: number): void {
  const { planner, wishX, wishY, mode } = body;
  body.isCrowded = body.isAtWall = false;
  body.blocker = undefined;
  if (mode !== WALKING && mode !== STEERED) makeMove(body, 0, 0, seconds);
  else if (body.isExact) makeMove(body, wishX, wishY, seconds);
  else {
    const { x, y } = planner.slide({ x: body.x, y: body.y }, { x: body.x + wishX, y: body.y + wishY });
    makeMove(body, x - body.x, y - body.y, seconds);
    body.isAtWall = !body.isOnCourse;
  }
}

function makeMove(body: Body, x: number, y: number, seconds: number): void {
  const { wishX, wishY, mode } = body;
  body.x += x;
  body.y += y;
  body.vx = x / seconds;
  body.vy = y / seconds;
  body.isOnCourse = x === wishX && y === wishY;
  if (mode < HOLDING && (x !== 0 || y !== 0)) body.restlessFor += seconds;
  if (mode !== WALKING) return;
  const headway = body.isOnCourse
    ? 1
    : (x * wishX + y * wishY) / (norm(wishX, wishY) * ((body.topSpeed * seconds) / body.ground)) || 0;
  body.isCrowded ||= body.blocker !== undefined && !body.isOnCourse;
  body.restlessFor = 0;
  body.stalledFor = headway < STALLED ? body.stalledFor + seconds : Math.max(0, body.stalledFor - 4 * seconds);
  body.slowness += (Math.min(1, Math.max(0, 1 - headway)) - body.slowness) * Math.min(1, seconds / MEMORY);
}
