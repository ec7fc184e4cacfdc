import { BYTE_VALUES, FIRST_LETTER, SINGLES } from '../src/host/packed.js';

function spell(place: number): string {
  if (place < SINGLES) return String.fromCharCode(FIRST_LETTER + place);
  return String.fromCharCode(
    FIRST_LETTER + SINGLES + Math.floor(place / SINGLES) - 1,
    FIRST_LETTER + (place % SINGLES),
  );
}

/** The reverse of `unpack`. */
export function pack(bytes: Uint8Array): string {
  const counts = new Array<number>(BYTE_VALUES).fill(0);
  for (const byte of bytes) counts[byte]++;
  const order = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = counts.map((_, byte) => spell(order.indexOf(byte)));
  return order.map(spell).join('') + Array.from(bytes, (byte) => spellings[byte]).join('');
}

/** The source of a module that holds a core. It is both TypeScript and JavaScript. */
export function coreModule(core: Uint8Array): string {
  // Wrapped, so that the compiler does not copy the text into a declaration file as its type.
  return `export const PACKED_CORE = String(\n  '${pack(core).replaceAll('\\', '\\\\')}',\n);\n`;
}
