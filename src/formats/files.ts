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
  const start = String.fromCharCode(...bytes.subarray(0, 5));
  if (start === '%PDF-') throw new Error('This is a PDF document. Export the plan in it as a PNG image.');
  if (start.startsWith('PK\x03\x04'))
    throw new Error(
      'This is a ZIP archive. Unpack it and open the file inside or, if it is a spreadsheet, save it as CSV.',
    );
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

/** In letters. It allows a row of the widest grid at 64 letters a cell. */
const LONGEST_LINE = 2 ** 20;
/** The limit is there because a table keeps each of its lines in memory. */
const MOST_LINES = 2 ** 22;

/** Every line, one at a time, so that a vast file takes no memory here. */
export function* linesOf(text: string): Generator<Line> {
  const lineEnd = /\r\n?|\n/g;
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = lineEnd.exec(text)?.index ?? text.length;
    if (end - start > LONGEST_LINE)
      throw new Error(`Line ${number} has ${end - start} letters, past the limit of ${LONGEST_LINE}.`);
    yield { number, text: text.slice(start, end) };
    start = end < text.length ? lineEnd.lastIndex : end;
  }
}

/** The lines that hold something, trimmed. */
export function* filledLines(text: string): Generator<Line> {
  for (const line of linesOf(text)) if (line.text.trim() !== '') yield { number: line.number, text: line.text.trim() };
}

/** Refuses a text with too many lines, or too long a one, before any of it is parsed. */
export function checkLines(text: string): void {
  for (const { number } of linesOf(text))
    if (number > MOST_LINES) throw new Error(`The file has more than ${MOST_LINES} lines, which is the limit.`);
}

/** Matches a URL or a network path. A name such as `map-10:30.pgm` does not match, though it has the form of a URL. */
const ADDRESS = /^([a-z][a-z\d+.-]+:[/\\]{2}|[/\\]{2}|(https?|ftp|wss?|file|data|blob|javascript):)/i;

/**
 * The paths to try, in order, for a file that `from` links to. A link that is an address gives none.
 * The first path keeps any `..` for the operating system, which follows a symbolic link to its real parent.
 * The second, if it differs, has each `..` worked out as text.
 */
export function linkedPaths(from: string, link: string): string[] {
  if (ADDRESS.test(link.trim())) return [];
  const target = link.replaceAll('\\', '/');
  if (/^([a-z]:)?\//i.test(target)) return [target];
  const parts = [...from.split(/[/\\]/).slice(0, -1), ...target.split('/').filter((part) => part !== '.')];
  const tidy: string[] = [];
  for (const part of parts) {
    if (part === '..' && !['..', '.', '', undefined].includes(tidy.at(-1))) tidy.pop();
    else tidy.push(part);
  }
  return [...new Set([parts.join('/'), tidy.join('/')])];
}

export interface LinkedFile {
  path: string;
  bytes: Uint8Array;
}

/** Reads a file that `from` links to. */
export async function readLinked(from: string, link: string, read: Read): Promise<LinkedFile> {
  let failure: unknown = new Error(
    `It links to ${link}, but only files are read. Save that file beside the map, and link to it by name.`,
  );
  for (const path of linkedPaths(from, link)) {
    try {
      return { path, bytes: await readBytes(path, read) };
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
