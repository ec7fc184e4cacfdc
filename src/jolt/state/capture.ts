import { NO_BYTES } from '../../bytes/bytes.js';
import type { Bridge } from '../bridge.js';
import type { Jolt } from '../module.js';
import type { BodyRecord, Contents, EntryRecord } from './contents.js';
import type { Motion } from './motion.js';
import { settingsOf } from './settings.js';

/** Every body but the proxies, in order of slot. */
export function gameBodyIds({ physics, proxies }: Bridge): number[] {
  return Array.from(physics.allIds()).filter((joltId) => proxies.ownerOf(joltId) === undefined);
}

export function capture(bridge: Bridge, motion: Motion, joltIds: readonly number[]): Contents {
  const { world, physics, mirrors, drives } = bridge;
  const { entries, pending, awake, orphans } = mirrors.share();
  const awakeIds = new Set(awake);
  return {
    tick: world.tick,
    bodies: joltIds.map((joltId): BodyRecord => {
      const body = physics.find(joltId) as Jolt.Body;
      const spareMotion = body.IsInBroadPhase() ? NO_BYTES : motion.saveBody(body);
      return { joltId, settings: settingsOf(body), spareMotion };
    }),
    entries: entries.map(
      (entry): EntryRecord => ({
        ...entry,
        isAwake: awakeIds.has(entry.joltId),
        isEmpty: entry.mirror?.isEmpty ?? false,
        mirrorId: entry.mirror?.body.id ?? 0,
        fingerprint: entry.mirror?.fingerprint ?? '',
      }),
    ),
    pending,
    orphanIds: orphans.map(({ id }) => id),
    proxies: bridge.proxies.save(),
    drives: Array.from(drives.save(), ([joltId, { velocity, change }]) => ({
      joltId,
      platformId: drives.platformOf(joltId)?.id ?? 0,
      velocity,
      change,
    })),
    loads: bridge.loads,
    streams: motion.save(),
  };
}
