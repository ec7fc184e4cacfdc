// A host with none of the facade's encoding: it has only the core's calls and the layout that the C header is made from.
import { readFileSync } from 'node:fs';
import { type CoreExports, instantiateCore } from '../../../src/host/instance.js';

export const { records, enums, constants } = JSON.parse(
  readFileSync(new URL('../../../build/layout.json', import.meta.url), 'utf8'),
);

export const metres = (value) => Math.round(value * constants.METRE);
export const unit = (value) => Math.round(value * constants.ONE);
/** The fields `nameX`, `nameY` and `nameZ`, or with no name `x`, `y` and `z`. */
export const vector = (name, parts, convert = metres) =>
  Object.fromEntries(parts.map((part, axis) => [name ? name + 'XYZW'[axis] : 'xyz'[axis], convert(part)]));

/** A record of zeros, or a copy of the start of `base`, with some fields set. */
export function record(name, fields = {}, base = Buffer.alloc(records[name].size)) {
  const bytes = Buffer.from(base.subarray(0, records[name].size));
  for (const [field, value] of Object.entries<number | bigint>(fields)) {
    const { offset, size } = records[name].fields[field];
    const whole = Buffer.alloc(8);
    whole.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
    whole.copy(bytes, offset, 0, size);
  }
  return bytes;
}

export function command(kind, id, ...parts) {
  const bytes = Buffer.concat(parts);
  bytes.writeUInt32LE(enums.CommandKind[kind] + (bytes.length / 8) * 2 ** constants.KIND_BITS);
  bytes.writeUInt32LE(id, 4);
  return bytes;
}

/** The bits of a `given` mask for some fields of a record. */
export function given(name, fields) {
  return Object.keys(fields).reduce(
    (bits, field) => bits | (1n << BigInt(records[name].fields[field].offset >> 3)),
    0n,
  );
}

export const box = (x, y, z) =>
  record('ShapeSource', { kind: enums.ShapeKind.Box, first: metres(x), second: metres(y), third: metres(z) });

const INBOX_BYTES = 65_536;

export async function bareWorld(tickRate = constants.DEFAULT_TICK_RATE) {
  const core = (await instantiateCore()) as CoreExports & { defaults(kind: number): number };
  core.start(tickRate, 0);
  const inbox = core.resizeInbox(INBOX_BYTES);
  const memory = (address = 0) => Buffer.from(core.memory.buffer, address);
  return {
    core,
    memory,
    post: (bytes) => bytes.copy(memory(inbox)),
    /** Returns the name of the status. */
    apply(bytes) {
      const status = core.apply(this.post(bytes));
      return Object.keys(enums.Status).find((name) => enums.Status[name] === status);
    },
    /** The records that follow each other in one of the core's defaults, each with some fields changed. */
    defaults(kind, changes) {
      let at = core.defaults(enums.Defaults[kind]);
      return Object.entries<object>(changes).map(([name, fields]) => {
        at += records[name].size;
        return record(name, fields, memory(at - records[name].size));
      });
    },
    addBody({ pose = {}, settings = {}, policies = {} }, ...rest) {
      const head = this.defaults('Body', { BodyCommand: pose, BodySettings: settings, Policies: policies });
      return this.apply(command('AddBody', 0, ...head, ...rest));
    },
    hash() {
      core.save(enums.Scope.Hash);
      const checksum = memory(core.snapshotAddress()).readBigUInt64LE(records.SnapshotHeader.fields.checksum.offset);
      return checksum.toString(16).padStart(16, '0');
    },
  };
}
