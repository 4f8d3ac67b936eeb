// All that a step reads or writes about a body is one record of numbers, and all records lie in one array. With thousands of
// bodies a step spends its time waiting for memory, so it touches no object for a body that just walks on or rests.
// Lengths are in world units. A "move" is a velocity times the step's seconds.

// The values of `MODE`: what a body does in a step. Their order matters, since `mode <= HOLDING` means that it stands.
export const RESTING = 0;
/** It is pushed like a body that rests. */
export const WAITING = 1;
/** It stands fast against pushes. */
export const HOLDING = 2;
export const WALKING = 3;
/** It is steered by the game, or knocked back. */
export const STEERED = 4;
/** It is in a link, or has no room to stand anywhere. Nothing meets it. */
export const AWAY = 5;

/** In one step no body moves further than this many of its radii, so none can pass through another. */
export const LONGEST_MOVE = 0.6;

// The offsets of a record's fields, in which "it" is the body. Those that are read for every pair come first.
export const X = 0;
export const Y = 1;
export const RADIUS = 2;
export const MODE = 3;
/** The move that it is about to make. */
export const MOVE_X = 4;
export const MOVE_Y = 5;
/** Its wish: the move that it would make alone. */
export const WISH_X = 6;
export const WISH_Y = 7;
/** Its last velocity, as a move of this step. */
export const VX = 8;
export const VY = 9;
/** What it adds to its wish to get past others. */
export const ASIDE_X = 10;
export const ASIDE_Y = 11;
/** The share of its wish that the queue in front leaves it. */
export const THROTTLE = 12;
/** The record of the nearest body that stands right in front of it, or -1. */
export const BLOCKER = 13;
/** The gap to that body. */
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
/**
 * Until moves are proposed: the highest speed among itself and the bodies that touch it.
 * From then on: the length of the longest move that it may make.
 */
export const LIMIT = 24;
/** For how many seconds other resting bodies have been pushing it. */
export const RESTLESS_FOR = 25;
/** Its right of way, where the lower wins. This is `OWN_RANK`, or a rank borrowed from a body that presses on it. */
export const RANK = 26;
export const OWN_RANK = 27;
/** For how many more seconds it keeps a borrowed rank. */
export const BORROWED_FOR = 28;
/** The number of the order that it follows. An older order has a lower number. */
export const SENIORITY = 29;
/** The direction in which it gives way to the one who presses on it, or zero. */
export const YIELD_X = 30;
export const YIELD_Y = 31;
/** For how many seconds it has hardly moved along its wish. */
export const STALLED_FOR = 32;
/** The share of its speed that it has lost of late. */
export const SLOWNESS = 33;
/** How far it has got since it last made progress. This is negative if it was pushed back. */
export const GAIN = 34;
/** For how long it has tried to make progress since then. */
export const STUCK_FOR = 35;
/** The cost of the ground under it. */
export const GROUND = 36;
/** How fast its velocity may change, in world units a second squared. */
export const AGILITY = 37;
/** Its velocity over the last step. */
export const VELOCITY_X = 38;
export const VELOCITY_Y = 39;
/** Its mean velocity over the last update, which may have had several steps. */
export const MEAN_X = 40;
export const MEAN_Y = 41;
/** Where it faces, as a vector of any length. */
export const FACE_X = 42;
export const FACE_Y = 43;
/** How far it can move before any wall could matter. */
export const CLEAR_FOR = 44;
/** Where its limits begin in `WallLimits`. */
export const FIRST_LIMIT = 45;
/** Where they end: the index after its last limit. */
export const LAST_LIMIT = 46;
/** The number of its layer. It meets only bodies of the same layer. */
export const LAYER = 47;
/** The next point of its way. */
export const TARGET_X = 48;
export const TARGET_Y = 49;
/** What is left to walk from that point. */
export const REST = 50;
/** From this time on, the code for its order must check on it. */
export const LOOK_AT = 51;
/** That code must also check on it once it is this near to the next point of its way. */
export const LOOK_WITHIN = 52;
/** The fastest that it may go on ground of cost 1. */
export const PACE = 53;
/** The longest move that the size of the grid's cells allows it. */
export const STRIDE = 54;
/** The length of a record. */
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
/** All the bits above. */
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
