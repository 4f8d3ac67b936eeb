// The file of --out. It is replaced whole or not at all, and never if it is part of the map.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, extname, isAbsolute, join, sep } from 'node:path';
import { explain } from '../node/read-file.ts';

export function checkExtension(path: string, allowed: readonly string[]): string {
  const extension = extname(path).toLowerCase();
  if (!allowed.includes(extension))
    throw new Error(`--out must end in ${allowed.join(' or ')}, but is ${JSON.stringify(path)}.`);
  return extension;
}

/** Throws if `out` is the same file as one of the inputs. `inputs` is called only if `out` exists already. */
export async function refuseToOverwrite(
  out: string | undefined,
  inputs: () => Promise<string[]> | string[],
  role = 'is part of the map',
): Promise<void> {
  const identify = async (path: string): Promise<string | undefined> => {
    const file = await stat(path, { bigint: true }).catch(() => undefined);
    return file && `${file.dev} ${file.ino}`;
  };
  const target = out === undefined ? undefined : await identify(out);
  for (const input of target === undefined ? [] : await inputs()) {
    if ((await identify(input)) === target)
      throw new Error(`--out would overwrite ${input}, which ${role}. Choose another name.`);
  }
}

/** Writes a new file beside the old one, and renames it only once all of it is on the disk. */
export function writeOut(path: string, content: string | Uint8Array): void {
  let draft: string | undefined;
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old?.isFile() === false) throw new Error('it is a folder, a device or a pipe, and --out needs a file.');
    // Nothing else would protect a read-only file: a rename needs only the folder's permission,
    // and root may write to anything.
    if (old && (old.mode & 0o222) === 0) throw new Error('it is read-only.');
    if (old) fs.accessSync(path, fs.constants.W_OK);
    const target = behindLinks(path);
    draft = join(fs.realpathSync.native(dirname(target)), `.anyangle-${randomUUID()}`);
    fs.writeFileSync(draft, content, { flag: 'wx', mode: old?.mode, flush: true });
    if (!old || canStandIn(draft, old)) {
      fs.renameSync(draft, target);
    } else {
      // The draft cannot replace the old file, so write in place. The draft has shown that the disk has room.
      fs.rmSync(draft);
      fs.writeFileSync(target, content, { flush: true });
    }
  } catch (cause) {
    if (draft !== undefined) fs.rmSync(draft, { force: true });
    throw new Error(`Cannot write ${path}: ${explain(cause).message}`, { cause });
  }
}

/**
 * Where a symlink leads, even if nothing is there yet.
 * The path is not normalised, since a `..` after a linked folder leads to that folder's real parent.
 */
function behindLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const link = fs.readlinkSync(path);
  return behindLinks(isAbsolute(link) ? link : dirname(path) + sep + link);
}

/**
 * Gives a draft the old file's owner and mode, and says whether it can then replace the old file.
 * It cannot if only root may set that owner, or if the old file has other hard links.
 */
function canStandIn(draft: string, old: fs.Stats): boolean {
  try {
    fs.chownSync(draft, old.uid, old.gid);
  } catch {
    return false;
  }
  fs.chmodSync(draft, old.mode);
  return old.nlink === 1;
}
