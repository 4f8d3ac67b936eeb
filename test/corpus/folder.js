import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Public maps are other people's data, and so are not in this repository. docs/architecture.md says what the folder holds. */
export function corpus(...path) {
  if (!existsSync(process.env.CORPUS ?? '')) throw new Error('Set CORPUS to the folder of public maps.');
  return resolve(process.env.CORPUS, ...path);
}
