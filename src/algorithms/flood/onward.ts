// Which steps a search over sixteen neighbours need try from a vertex, given the step by which it came there.
//
//       . o . o .        The sixteen steps point in sixteen directions. A cheapest way never turns by more than a right
//       o o o o o        angle, which is four of those: it could cut the corner along the sides of the same cells.
//       . o + o .        On even ground it turns by only one direction at a time, since any short cut is as cheap.
//       o o o o o        So a search tries 9 steps on uneven ground, and 3 on even ground.
//       . o . o .

/** Up to UNEVEN, the most directions that a cheapest way can turn by at a vertex, less one. */
export type Unevenness = 0 | 1 | 2 | 3 | 4;
export const EVEN = 0;
export const UNEVEN = 3;
/** At the edge of a lane a short cut may run against it, so a way can turn by any angle. */
export const LANE_EDGE = 4;

/** A way turns by one direction at most while the dearest cell near it costs less than this many times the cheapest. */
const MOST_FOR_ONE_TURN = 1.05;
const MOST_FOR_TWO_TURNS = 1.14;
const MOST_FOR_THREE_TURNS = 1.38;

/** `least` and `most` are the costs of the cells within two steps of the vertex. A wall costs Infinity. */
export function unevennessOf(least: number, most: number): Unevenness {
  if (most < MOST_FOR_ONE_TURN * least) return EVEN;
  if (most < MOST_FOR_TWO_TURNS * least) return 1;
  return most < MOST_FOR_THREE_TURNS * least ? 2 : UNEVEN;
}

/** The sixteen steps in the order of their directions. */
const COMPASS = [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15];
/** A way of coming to a vertex is a number below this. From 16 up it is not a step, and any step may follow. */
export const WAYS_IN = 32;

/** At `WAYS_IN * unevenness + wayIn`: the steps to try, one bit each. */
function onwardAmong(steps: number, turnsOn: (unevenness: number) => number): Int32Array {
  return Int32Array.from({ length: WAYS_IN * (LANE_EDGE + 1) }, (_, index) => {
    const heading = COMPASS.indexOf(index % WAYS_IN);
    const unevenness = Math.floor(index / WAYS_IN);
    const turns = unevenness === LANE_EDGE ? 8 : turnsOn(unevenness);
    let onward = 0;
    for (let turn = -turns; turn <= turns; turn++) onward |= 1 << COMPASS[(heading + turn) & 15];
    return heading < 0 ? steps : onward & steps;
  });
}

export const ONWARD_OF_SIXTEEN = onwardAmong(0xffff, (unevenness) => unevenness + 1);
/**
 * The eight short steps lie two directions apart.
 * They turn by a right angle only where a cell costs √2 times another.
 */
export const ONWARD_OF_EIGHT = onwardAmong(0xff, (unevenness) => (unevenness === UNEVEN ? 4 : 2));
