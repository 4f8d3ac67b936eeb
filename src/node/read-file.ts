import { readFile, stat } from 'node:fs/promises';
import { MOST_FILE_BYTES } from '../formats/files.ts';

const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file or folder.',
  ENOTDIR: 'there is no such file or folder.',
  EISDIR: 'it is a folder.',
  EACCES: 'permission is denied.',
  ENOSPC: 'the disk is full.',
  EDQUOT: 'the disk quota is used up.',
  EFBIG: 'it would be larger than the system allows.',
};

/** Says in plain words why the file system refused. */
export function explain(cause: unknown): Error {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  return new Error(REASONS[code] ?? message, { cause });
}

/** Pipes are read too. Devices are not, since they may never end. */
export async function readLocalFile(path: string): Promise<Uint8Array> {
  try {
    const info = await stat(path);
    if (info.isCharacterDevice() || info.isBlockDevice()) throw new Error('it is a device, not a file.');
    const limit = /\.anyangle$/i.test(path) ? 2 ** 31 - 1 : MOST_FILE_BYTES;
    if (info.size > limit) throw new Error(`it has ${info.size} bytes, past the limit of ${limit}.`);
    return await readFile(path);
  } catch (cause) {
    throw explain(cause);
  }
}
