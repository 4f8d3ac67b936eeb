import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('routes, fleets and crowds are bit for bit the same on Node and on JavaScriptCore', () => {
  const script = `${import.meta.dirname}/digest.js`;
  const linesOf = (command, ...args) => execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1e8 }).split('\n');
  const [ours, theirs] = [linesOf(process.execPath, script), linesOf(process.env.JSC ?? 'jsc', '-m', script)];
  expect(ours.length).toBeGreaterThan(3000);
  expect(theirs.length).toBe(ours.length);
  for (const [index, line] of ours.entries()) expect(theirs[index], `line ${index + 1}`).toBe(line);
});
