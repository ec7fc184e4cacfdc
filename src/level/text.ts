import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export interface Text {
  text: string;
  /** Some bytes were not of the encoding, and stand as U+FFFD. That is harmless in a comment. */
  isLossy: boolean;
}

/** For a file with no byte-order mark. Its first letter is ASCII in every format read here, so a zero means UTF-16. */
function unmarkedEncoding([first, second]: Uint8Array): string {
  if (first === 0 && second > 0) return 'utf-16be';
  return first > 0 && second === 0 ? 'utf-16le' : 'utf-8';
}

function isWellFormed(bytes: Uint8Array): boolean {
  try {
    new TextDecoder(getBOMEncoding(bytes) ?? unmarkedEncoding(bytes), { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Without the marks that editors leave at either end: a second byte-order mark, and DOS's end of file. */
function trimMarks(text: string): string {
  return text.slice(text.startsWith('\ufeff') ? 1 : 0, text.endsWith('\x1a') ? -1 : undefined);
}

export function decodeText(bytes: Uint8Array): Text {
  const text = trimMarks(legacyHookDecode(bytes, unmarkedEncoding(bytes)));
  return { text, isLossy: text.includes('\ufffd') && !isWellFormed(bytes) };
}
