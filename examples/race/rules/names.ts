export const NAME_BYTES = 24;

/** Anything in, and a short line of text out. It may still look like HTML, so show it with `textContent`. */
export function cleanName(given: unknown): string {
  const text = typeof given === 'string' ? given.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '').trim() : '';
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(NAME_BYTES));
  return text.slice(0, read) || 'Racer';
}

export function encodeName(given: unknown): Uint8Array {
  return new TextEncoder().encode(cleanName(given));
}

export function decodeName(bytes: Iterable<number>): string {
  return cleanName(new TextDecoder().decode(Uint8Array.from(bytes)));
}
