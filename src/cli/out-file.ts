// The file of --out. It is replaced whole or not at all, and never if it is part of the map.
import { randomUUID } from 'node:crypto';
import { chmodSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { explain } from '../node/read-file.ts';

export function checkExtension(path: string, allowed: readonly string[]): string {
  const extension = extname(path).toLowerCase();
  if (!allowed.includes(extension))
    throw new Error(`--out must end in ${allowed.join(' or ')}, but is ${JSON.stringify(path)}.`);
  return extension;
}

/** `inputs` is asked only if there is a file to lose. */
export async function refuseToOverwrite(
  out: string | undefined,
  inputs: () => Promise<string[]> | string[],
): Promise<void> {
  const identify = async (path: string): Promise<string | undefined> => {
    const file = await stat(path, { bigint: true }).catch(() => undefined);
    return file && `${file.dev} ${file.ino}`;
  };
  const target = out === undefined ? undefined : await identify(out);
  for (const input of target === undefined ? [] : await inputs()) {
    if ((await identify(input)) === target)
      throw new Error(`--out would overwrite ${input}, which is part of the map. Choose another name.`);
  }
}

/** Writes a new file beside the old one, and renames it only once all of it is on the disk. */
export function writeOut(path: string, content: string | Uint8Array): void {
  let draft: string | undefined;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isFile() === false) throw new Error('it is a folder, a device or a pipe, and --out needs a file.');
    const target = old ? realpathSync(path) : path;
    draft = join(dirname(target), `.anyangle-${randomUUID()}`);
    writeFileSync(draft, content, { flag: 'wx', mode: old?.mode, flush: true });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } catch (cause) {
    if (draft !== undefined) rmSync(draft, { force: true });
    throw new Error(`Cannot write ${path}: ${explain(cause).message}`, { cause });
  }
}
