import { refuse } from '../grid/check.ts';
import { messageOf, type Read } from './reading.ts';
import { gunzip, isGzip } from './unpack.ts';

/** No file may be larger, packed or unpacked. It is also about the longest string that engines allow. */
export const MOST_FILE_BYTES = 500_000_000;

/** Reads a file and unpacks it if it is gzipped. Errors name the path. */
export async function readBytes(path: string, read: Read): Promise<Uint8Array> {
  let bytes: Uint8Array;
  try {
    bytes = await read(path);
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
  if (!(bytes instanceof Uint8Array))
    refuse(`The result of read(${JSON.stringify(path)})`, 'a Uint8Array (wrap an ArrayBuffer in one)', bytes);
  return naming(path, () => {
    if (bytes.length === 0) throw new Error('The file is empty.');
    return isGzip(bytes) ? gunzip(bytes, MOST_FILE_BYTES) : bytes;
  });
}

/** Puts a file's name before any error. */
export function naming<T>(path: string, work: () => T): T {
  const rename = (cause: unknown): never => {
    throw new Error(`${path}: ${messageOf(cause)}`, { cause });
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(rename) as T) : result;
  } catch (cause) {
    return rename(cause);
  }
}

export function toText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\0'))
    throw new Error('This is not UTF-8 text, nor another format that anyangle reads. If it is text, save it as UTF-8.');
  return text;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`The JSON is damaged: ${messageOf(cause).replace(/\s+/g, ' ')}`, { cause });
  }
}

export interface Line {
  /** Counted from 1, empty lines included. */
  number: number;
  text: string;
}

/** The lines that hold something, trimmed. */
export function filledLines(text: string): Line[] {
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ number: index + 1, text: line.trim() }))
    .filter((line) => line.text !== '');
}

/** The path of a file that `from` links to. */
export function linkedPath(from: string, link: string): string {
  if (/^([a-z][a-z\d+.-]+:|[/\\]{2})/i.test(link))
    throw new Error(
      `It links to ${link}, but only files are read. Save that file beside the map, and link to it by name.`,
    );
  const target = link.replaceAll('\\', '/');
  if (/^([a-z]:)?\//i.test(target)) return target;
  const folders = from.split(/[/\\]/).slice(0, -1);
  for (const part of target.split('/')) {
    if (part === '..' && !['..', '.', '', undefined].includes(folders.at(-1))) folders.pop();
    else if (part !== '.') folders.push(part);
  }
  return folders.join('/');
}
