import { SurefootError } from '../error.js';
import { RULES_VERSION } from '../generated/layout.js';
import type { ByteReader, ByteWriter } from './bytes.js';
import { RecordLayout } from './input.js';

/** What must be the same on two machines for them to play together. */
export interface Terms {
  readonly tickRate: number;
  readonly recordBytes: number;
  readonly versionHash: number;
}

export function writeGreeting(packet: ByteWriter, terms: Terms): ByteWriter {
  packet.number(RULES_VERSION).number(terms.tickRate);
  return packet.number(terms.recordBytes - RecordLayout.data).word(terms.versionHash);
}

export function checkGreeting(reader: ByteReader, terms: Terms): void {
  const expect = (code: 'unsupported_version' | 'game_differs', name: string, own: number): void => {
    const theirs = reader.number();
    if (theirs !== own) throw new SurefootError(code, `The client's ${name} is ${theirs}, but the host's is ${own}.`);
  };
  expect('unsupported_version', 'rules version', RULES_VERSION);
  expect('game_differs', 'tick_rate', terms.tickRate);
  expect('game_differs', 'input_bytes', terms.recordBytes - RecordLayout.data);
  if (reader.word() !== terms.versionHash)
    throw new SurefootError('game_differs', "The client's game has another version than the host's.");
}
