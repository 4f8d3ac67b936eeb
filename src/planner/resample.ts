import { checkPath, checkPositive, refuse } from '../grid/check.ts';
import { distance, lerp, type Point } from '../grid/point.ts';
import { lengthOf } from './route.ts';

const MOST_POINTS = 1e7;

/** Adds points to a path, evenly along each segment, until none is further than `spacing` from the next. Every turn is kept. */
export function resample(path: readonly Point[], spacing: number): Point[] {
  const turns = checkPath(path);
  const least = lengthOf(turns) / MOST_POINTS;
  if (checkPositive('spacing', spacing) < least)
    refuse('spacing', `at least ${least}, which gives ten million points`, spacing);
  const points = turns.slice(0, 1);
  for (let index = 1; index < turns.length; index++) {
    const pieces = Math.ceil(distance(turns[index - 1], turns[index]) / spacing - 1e-9);
    for (let piece = 1; piece < pieces; piece++) points.push(lerp(turns[index - 1], turns[index], piece / pieces));
    points.push(turns[index]);
  }
  return points;
}
