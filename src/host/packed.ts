// A core is inlined as printable text. Base64 would hide its repeats from gzip, at a cost of a third more to download,
// so here each byte has letters of its own: one if it is common, and otherwise two.

/** The code of the first letter. No quote comes after it. */
export const FIRST_LETTER = 40;
/** Letters that stand for a byte alone. The three after them each begin a pair. */
export const SINGLES = 84;
export const BYTE_VALUES = 256;

/** The text begins with all byte values, the most common first. The rest gives each byte's place in that order. */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; count++) {
    let place = text.charCodeAt(at++) - FIRST_LETTER;
    if (place >= SINGLES) place = (place - SINGLES + 1) * SINGLES + text.charCodeAt(at++) - FIRST_LETTER;
    bytes[count] = count < BYTE_VALUES ? place : bytes[place];
  }
  return bytes.subarray(BYTE_VALUES, count);
}
