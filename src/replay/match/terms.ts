import { type ByteFormat, ByteReader } from '../../bytes/reader.js';
import { ByteWriter } from '../../bytes/writer.js';
import { MAX_TICK, MAX_TICK_RATE, MIN_TICK_RATE } from '../../generated/layout.js';
import { damaged } from '../../storage/container.js';

// The numbers here are the stored format's. They stay as they are, whatever the network protocol comes to allow.

const MAX_INPUT_BYTES = 32;
const MAX_BUTTONS = 16;
/** Bytes of a `version`, or of a button's name. */
export const MAX_TEXT_BYTES = 65_536;

/** What a game must be, for a match replay to be its own. */
export interface Terms {
  tickRate: number;
  startTick: number;
  /** Of the state at that tick. */
  startHash: number;
  inputBytes: number;
  version: string;
  buttons: readonly string[];
}

export const malformed = (cause: string): Error => damaged('match', cause);
const FORMAT: ByteFormat = { maxVarintBytes: 7, malformed: (cause) => malformed(`in one of its chunks, ${cause}`) };

export function chunkReader(contents: Uint8Array): ByteReader {
  return new ByteReader(contents, FORMAT);
}

export function writeTerms({ tickRate, startTick, startHash, inputBytes, version, buttons }: Terms): Uint8Array {
  const writer = new ByteWriter().addVarint(tickRate).addVarint(startTick).addWord(startHash).addVarint(inputBytes);
  for (const text of [version, ...buttons]) writer.addSized(new TextEncoder().encode(text));
  return writer.bytes;
}

function readText(reader: ByteReader): string {
  const bytes = reader.view(reader.varint());
  if (bytes.length > MAX_TEXT_BYTES) throw malformed(`a text in it has more than ${MAX_TEXT_BYTES} bytes`);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

export function readTerms(contents: Uint8Array): Terms {
  const reader = chunkReader(contents);
  const [tickRate, startTick, startHash, inputBytes] = [
    reader.varint(),
    reader.varint(),
    reader.word(),
    reader.varint(),
  ];
  if (tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE || startTick > MAX_TICK || inputBytes > MAX_INPUT_BYTES)
    throw malformed('its terms are out of range');
  const version = readText(reader);
  const buttons: string[] = [];
  while (reader.left > 0 && buttons.length < MAX_BUTTONS) buttons.push(readText(reader));
  reader.end();
  return { tickRate, startTick, startHash, inputBytes, version, buttons };
}
