// All that a step reads or writes about a body is one record of numbers, and all records lie in one array. With thousands of
// bodies a step spends its time waiting for memory, so it touches no object for a body that just walks on or rests.
// Lengths are in world units. A "move" is a velocity times the step's seconds.

/** What a body does in a step. One that waits is pushed like one that rests. */
export const RESTING = 0;
export const WAITING = 1;
export const HOLDING = 2;
export const WALKING = 3;
export const STEERED = 4;
/** In a link, or with no room to stand anywhere. Nothing meets it. */
export const AWAY = 5;

/** In one step no body moves further than this many of its radii, so none can pass through another. */
export const LONGEST_MOVE = 0.6;

// The fields that are read for every pair come first.
export const X = 0;
export const Y = 1;
export const RADIUS = 2;
export const MODE = 3;
/** The move that it is about to make, the one that it would make alone, and its last one. */
export const MOVE_X = 4;
export const MOVE_Y = 5;
export const WISH_X = 6;
export const WISH_Y = 7;
export const VX = 8;
export const VY = 9;
/** What it adds to its wish to get past others, and the most of its wish that the queue in front leaves it. */
export const ASIDE_X = 10;
export const ASIDE_Y = 11;
export const THROTTLE = 12;
/** The record of the nearest body that stands right in front of it, or -1, and the gap to that. */
export const BLOCKER = 13;
export const NEAREST = 14;
export const FLAGS = 15;
/** Where its way ends. It does not step aside for what lies beyond that, or on it. */
export const END_X = 16;
export const END_Y = 17;
export const MASS = 18;
export const TEAM = 19;
export const ID = 20;
/** The id of the one that it chases, and so neither avoids nor pushes, or -1. */
export const QUARRY = 21;
/** How many others it all but touches. */
export const TOUCHES = 22;
/** Its speed on ground of cost 1. */
export const SPEED = 23;
/** The speed of the fastest that touches it, or its own. Once moves are proposed, the longest that it may make. */
export const LIMIT = 24;
/** For how long others who rest have been pushing it. */
export const RESTLESS_FOR = 25;
/** The right of way that it has: its own, or that of one who presses on it, for `BORROWED_FOR` longer. The lower wins. */
export const RANK = 26;
export const OWN_RANK = 27;
export const BORROWED_FOR = 28;
/** The number of its order. */
export const SENIORITY = 29;
/** The direction in which it gives way to the one who presses on it, or zero. */
export const YIELD_X = 30;
export const YIELD_Y = 31;
/** For how long it has hardly moved along its wish, and what share of its speed it has lost of late. */
export const STALLED_FOR = 32;
export const SLOWNESS = 33;
/** How far it has got since it last made progress, which is negative if it was pushed back, and for how long it has tried. */
export const GAIN = 34;
export const STUCK_FOR = 35;
/** The cost of the ground under it, and how fast its velocity may change. */
export const GROUND = 36;
export const AGILITY = 37;
/** Its velocity over the last step, and over the last update. */
export const VELOCITY_X = 38;
export const VELOCITY_Y = 39;
export const MEAN_X = 40;
export const MEAN_Y = 41;
/** Where it faces, as a vector of any length. */
export const FACE_X = 42;
export const FACE_Y = 43;
/** How far it can move before any wall could matter, and where its limits begin and end in `WallLimits`. */
export const CLEAR_FOR = 44;
export const FIRST_LIMIT = 45;
export const LAST_LIMIT = 46;
export const LAYER = 47;
/** The next point of its way, and what is left to walk from there. */
export const TARGET_X = 48;
export const TARGET_Y = 49;
export const REST = 50;
/** Its order looks at it from this time on, or once it is this near to that point. */
export const LOOK_AT = 51;
export const LOOK_WITHIN = 52;
/** The fastest that it may go on ground of cost 1, and the longest move that the grid's cells allow it. */
export const PACE = 53;
export const STRIDE = 54;
export const RECORD = 56;

// The bits of `FLAGS`. First those that each step sets.
/** Its wish is known to be clear, and needs no easing into. */
export const IS_EXACT = 1;
/** It has made exactly the move that it wished. */
export const IS_ON_COURSE = 2;
export const WAS_AT_WALL = 4;
export const IS_AT_WALL = 8;
/** Other bodies have changed its move. */
export const IS_BENT = 16;
/** Its wish leads round a turn of its way, or close to a wall. */
export const IS_TRACED = 32;
export const OF_STEP = 63;

// Then those that its order sets.
/** It meets other bodies. */
export const IS_SOLID = 1 << 6;
export const HAS_COSTS = 1 << 7;
/** It is making room, and steps aside for nobody. */
export const IS_LED = 1 << 8;
/** At rest it gives way to those with its own goal too, and not only to strangers. */
export const GIVES_WAY = 1 << 9;
/** Walls leave no room beside it, so all resting friends give way to it. */
export const IS_IN_PASS = 1 << 10;
export const MUST_TURN = 1 << 11;
/** Its wish is a knock-back, whichever way it faces. */
export const IS_THROWN = 1 << 12;
export const FOLLOWS_WAY = 1 << 13;
/** Its order wants to know when it runs into a body. */
export const MINDS_BLOCKER = 1 << 14;
/** Its record must be filled in anew before the next step. */
export const IS_STALE = 1 << 15;
