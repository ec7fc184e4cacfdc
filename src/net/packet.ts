import { type ByteFormat, ByteReader } from '../bytes/reader.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { PacketKind, PROTOCOL_VERSION } from './protocol.js';

const PACKET: ByteFormat = { maxVarintBytes: 7, malformed };

export function malformed(cause: string): SurefootError {
  return new SurefootError('malformed_packet', `A packet is malformed: ${cause}.`);
}

let packetWriter: ByteWriter | undefined;

/** All matches share one writer, so a packet must be taken before any of the caller's code runs. */
export function startPacket(kind: number): ByteWriter {
  packetWriter ??= new ByteWriter();
  packetWriter.length = 0;
  return packetWriter.addByte(PROTOCOL_VERSION).addByte(kind);
}

/** For a packet or a part of one. The reader throws `malformed_packet` where the bytes run out. */
export function packetReader(bytes: Uint8Array): ByteReader {
  return new ByteReader(bytes, PACKET);
}

/** Reads the two bytes that start every packet, and returns its kind. */
export function readKind(reader: ByteReader): number {
  const version = reader.byte();
  const kind = reader.byte();
  if (version === PROTOCOL_VERSION || kind === PacketKind.Close) return kind;
  throw new SurefootError(
    'unsupported_version',
    `A packet is of protocol ${version}, but its receiver speaks protocol ${PROTOCOL_VERSION}.`,
  );
}
