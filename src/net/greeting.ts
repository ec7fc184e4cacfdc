import type { ByteReader } from '../bytes/reader.js';
import type { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { RULES_VERSION } from '../generated/layout.js';
import { describe } from '../host/encoding/values.js';
import type { InputFormat } from './input.js';
import { packetReader } from './packet.js';
import { PacketKind } from './protocol.js';

/** What must be the same on two machines for them to play together. */
export interface Terms {
  readonly tickRate: number;
  readonly format: InputFormat;
  readonly recordBytes: number;
  readonly versionHash: number;
}

export function writeGreeting(packet: ByteWriter, terms: Terms): ByteWriter {
  packet.addVarint(RULES_VERSION).addVarint(terms.tickRate);
  packet.addVarint(terms.format.dataBytes).addWord(terms.versionHash);
  return packet.addSized(new TextEncoder().encode(terms.format.buttons.join()));
}

function expectSame(reader: ByteReader, code: 'unsupported_version' | 'game_differs', name: string, own: number): void {
  const theirs = reader.varint();
  if (theirs !== own) throw new SurefootError(code, `The client's ${name} is ${theirs}, but the host's is ${own}.`);
}

function expectButtons(reader: ByteReader, own: readonly string[]): void {
  const text = new TextDecoder().decode(reader.sized());
  if (text === own.join()) return;
  const theirs = text === '' ? [] : text.split(',');
  let index = 0;
  while (theirs[index] === own[index]) index++;
  const [client, host] = [theirs, own].map((names) => (index < names.length ? describe(names[index]) : 'missing'));
  throw new SurefootError('game_differs', `The client's buttons[${index}] is ${client}, but the host's is ${host}.`);
}

/** It comes before the check of the protocol, so that a client of any release is told both rules. */
export function checkRules(packet: Uint8Array): void {
  if (packet[1] === PacketKind.Request)
    expectSame(packetReader(packet.subarray(2)), 'unsupported_version', 'rules version', RULES_VERSION);
}

/** For a packet that has passed `checkRules`. */
export function checkGreeting(reader: ByteReader, terms: Terms): void {
  reader.varint();
  expectSame(reader, 'game_differs', 'tick_rate', terms.tickRate);
  expectSame(reader, 'game_differs', 'input_bytes', terms.format.dataBytes);
  if (reader.word() !== terms.versionHash)
    throw new SurefootError('game_differs', "The client's game has another version than the host's.");
  expectButtons(reader, terms.format.buttons);
}
