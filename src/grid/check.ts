// A caller's mistake throws here, in one sentence that names the value and what would be right.
import type { Point } from './point.ts';

/** A value as an error message gives it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value instanceof Promise) return 'a promise (await it)';
  if (typeof value === 'object' && value !== null) return `{ ${Object.keys(value).slice(0, 6).join(', ')} }`;
  return String(value);
}

export function refuse(name: string, expected: string, value: unknown): never {
  const Kind = typeof value === 'number' ? RangeError : TypeError;
  throw new Kind(`${name} must be ${expected}, but is ${show(value)}.`);
}

export function checkFinite(name: string, value: number): number {
  return Number.isFinite(value) ? value : refuse(name, 'a finite number', value);
}

export function checkAtLeast(name: string, value: number, least: number): number {
  return Number.isFinite(value) && value >= least ? value : refuse(name, `a finite number from ${least} up`, value);
}

/** For limits, where `Infinity` means that there is none. */
export function checkLimit(name: string, value: number): number {
  return typeof value === 'number' && value >= 0 ? value : refuse(name, 'a number from 0 up', value);
}

export function checkPositive(name: string, value: number): number {
  return Number.isFinite(value) && value > 0 ? value : refuse(name, 'a finite number above 0', value);
}

/** A rate must be above 0. `Infinity` means that there is no limit. */
export function checkRate(name: string, value: number): number {
  return checkLimit(name, value) > 0 ? value : refuse(name, 'above 0', value);
}

export function checkInteger(name: string, value: number, least: number, most: number): number {
  const fits = Number.isInteger(value) && value >= least && value <= most;
  return fits ? value : refuse(name, `a whole number from ${least} to ${most}`, value);
}

export function checkChoice<T>(name: string, value: T, choices: readonly T[]): T {
  return choices.includes(value) ? value : refuse(name, `one of ${choices.map(show).join(', ')}`, value);
}

export function checkBoolean(name: string, value: boolean): boolean {
  return typeof value === 'boolean' ? value : refuse(name, 'true or false', value);
}

export function checkArray(name: string, value: unknown, expected: string): void {
  if (!Array.isArray(value)) refuse(name, expected, value);
}

function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function checkObject(name: string, value: unknown, expected: string): void {
  if (!isObject(value)) refuse(name, expected, value);
}

/** Returns a copy, so that the caller may go on moving its own point. */
export function checkPoint(name: string, point: Point): Point {
  checkObject(name, point, 'a point such as { x: 1, y: 2 }');
  const { x, y } = point;
  if (!Number.isFinite(x)) checkFinite(`${name}.x`, x);
  if (!Number.isFinite(y)) checkFinite(`${name}.y`, y);
  return { x, y };
}

export function checkPath(path: readonly Point[]): Point[] {
  checkArray('path', path, 'an array of points, such as route.path');
  const points: Point[] = [];
  // A point's name is made only if the point is wrong, since making it takes longer than the check.
  for (const point of path)
    points.push(
      isObject(point) && Number.isFinite(point.x) && Number.isFinite(point.y)
        ? { x: point.x, y: point.y }
        : checkPoint(`path[${points.length}]`, point),
    );
  return points;
}

export function checkOptions(owner: string, options: object, known: readonly string[]): void {
  if (!isObject(options)) refuse(`${owner}'s options`, `an object { ${known.join(', ')} }`, options);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || known.includes(key)) continue;
    const offer = known.length > 0 ? `It takes ${known.join(', ')}.` : 'It takes none.';
    throw new TypeError(`${owner} has no option ${JSON.stringify(key)}. ${offer}`);
  }
}
