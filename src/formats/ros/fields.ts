// The kinds of field that ROS messages have in common.
import * as v from 'valibot';

export const finite = v.pipe(v.number(), v.finite());
export const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** roslibjs delivers an array of bytes as base64, or under CBOR as a typed array. */
export const bytes = v.custom<ArrayLike<number> | string>(
  (data) => typeof data === 'string' || Array.isArray(data) || ArrayBuffer.isView(data),
  'an array, a typed array or base64',
);

export function fromBase64(name: string, text: string): Uint8Array {
  let letters: string;
  try {
    letters = atob(text);
  } catch (cause) {
    throw new Error(`${name} has text for its data, which is not base64.`, { cause });
  }
  const data = new Uint8Array(letters.length);
  for (let index = 0; index < data.length; index++) data[index] = letters.charCodeAt(index);
  return data;
}
