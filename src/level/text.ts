import type { Source } from './source.js';

export interface Text {
  text: string;
  /** Some bytes were not of the encoding, and stand as U+FFFD. That is harmless in a comment. */
  isLossy: boolean;
}

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'utf-32';

/** By the byte-order mark, or else by the zeros of the first letter, which is ASCII in every format read here. */
function findEncoding([first, second, third, fourth]: Uint8Array): Encoding {
  const isLittle = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  if (isLittle) return third === 0 && fourth === 0 ? 'utf-32' : 'utf-16le';
  if (first === 0 && second === 0 && third + fourth > 0) return 'utf-32';
  return (first === 0xfe && second === 0xff) || (first === 0 && second > 0) ? 'utf-16be' : 'utf-8';
}

/** Without the marks that editors leave at either end: a second byte-order mark, and DOS's end of file. */
function trimMarks(text: string): string {
  return text.slice(text.startsWith('\ufeff') ? 1 : 0, text.endsWith('\x1a') ? -1 : undefined);
}

export function decodeText({ bytes, blame }: Source): Text {
  const encoding = findEncoding(bytes);
  if (encoding === 'utf-32') throw blame('wrong_format', 'The file is binary, or text in UTF-32; save text as UTF-8.');
  try {
    return { text: trimMarks(new TextDecoder(encoding, { fatal: true }).decode(bytes)), isLossy: false };
  } catch {
    return { text: trimMarks(new TextDecoder(encoding).decode(bytes)), isLossy: true };
  }
}
