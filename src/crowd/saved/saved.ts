// A saved crowd is a line of text that says what it is, and then JSON. docs/architecture.md has the format.
import { checkArray, refuse } from '../../grid/check.ts';
import { Planner } from '../../planner/planner.ts';
import { Crowd } from '../crowd.ts';
import { type Format1, fromFormat1 } from './format-1.ts';
import { type Format2, fromFormat2, toFormat2 } from './format-2.ts';
import { hashOf } from './traits.ts';

const MAGIC = 'ANYANGLE CROWD';
const FORMAT_VERSION = 2;

/**
 * Saves all units with their orders, even in mid-move. The crowd is not changed.
 * `planners` must list every planner that a unit uses, and a planner on each grid that an order has for `sight`.
 */
export function saveCrowd(crowd: Crowd, planners: readonly Planner[]): Uint8Array {
  if (!(crowd instanceof Crowd)) refuse('crowd', 'a Crowd', crowd);
  checkPlanners(planners);
  const json = asciiJson(toFormat2(crowd, planners));
  const text = `${MAGIC} ${FORMAT_VERSION} ${hashOf(json)}\n${json}`;
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/**
 * Makes a saved crowd again.
 * `planners` must be like those that it was saved with, and in the same order. Their grids must be as they were then.
 */
export function loadCrowd(bytes: Uint8Array | ArrayBuffer, planners: readonly Planner[]): Crowd {
  if (!(bytes instanceof Uint8Array || bytes instanceof ArrayBuffer)) refuse('bytes', 'the result of saveCrowd', bytes);
  const text = Array.from(new Uint8Array(bytes), (code) => String.fromCharCode(code)).join('');
  const header = new RegExp(`^${MAGIC} (\\d+) (\\w+)\\n`).exec(text);
  if (!header) throw new Error('These bytes are not a saved crowd.');
  const version = Number(header[1]);
  if (version > FORMAT_VERSION)
    throw new Error(
      `The saved crowd has format version ${version}, newer than the ${FORMAT_VERSION} that this anyangle reads. Upgrade anyangle.`,
    );
  const json = text.slice(header[0].length);
  if (version < 1 || hashOf(json) !== header[2])
    throw new Error('The saved crowd is damaged or cut short: its checksum does not match.');
  checkPlanners(planners);
  const saved: unknown = JSON.parse(json);
  return version === 1 ? fromFormat1(saved as Format1, planners) : fromFormat2(saved as Format2, planners);
}

function checkPlanners(planners: readonly Planner[]): void {
  checkArray('planners', planners, 'an array of planners');
  for (const [index, planner] of planners.entries())
    if (!(planner instanceof Planner)) refuse(`planners[${index}]`, 'a Planner', planner);
}

const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[^ -~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
