// The comparison can fail, and fails only for what counts.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root.js';
import { history } from '../engines/corpus/history.js';
import { plant } from '../torture/plant.js';
import { compare } from './compare.js';
import { built, coreFrom } from './cores.js';
import { corpusTrials } from './scenes.js';

const reference = built('release');
const { records, constants } = reference.layout;
const [TICKS, JUMP_TICK] = [20, 12];

const jump = {
  name: 'a jump',
  async play() {
    const world = await create_world();
    world.add_body({ shape: { type: 'box', half_extents: [5, 5, 1] }, position: [0, 0, -1] });
    const [, jumper] = [-2, 2].map((x) => world.add_character({ position: [x, 0, 1.2] }));
    while (world.tick < TICKS) {
      if (world.tick === JUMP_TICK - 1) jumper.jump();
      world.step();
    }
  },
};

/** The same core, with `tamper` called after the step of the jump. It returns the number of events. */
function tampered(tamper) {
  return () => {
    const core = reference.core();
    let tick = 0;
    const step = (bytes) => {
      const count = core.step(bytes);
      return ++tick === JUMP_TICK ? tamper(core, count, new Uint8Array(core.memory.buffer)) : count;
    };
    return { ...core, step };
  };
}

test('a core matches itself, and every character-tick is counted', async () => {
  expect(await compare(reference.core, reference, jump)).toEqual({ characterTicks: 2 * TICKS });
});

test('one bit of one field is found, on its tick', async () => {
  const subject = tampered((core, count, memory) => {
    memory[core.findCharacter(2) + records.CharacterState.fields.health.offset] ^= 1;
    return count;
  });
  const health = 100 * constants.METRE;
  expect(await compare(subject, reference, jump)).toEqual({
    characterTicks: 2 * (JUMP_TICK - 1),
    mismatch: { tick: JUMP_TICK, field: 'character 2 health', expected: `${health}`, actual: `${health + 1}` },
  });
});

test('an event that names another body is found, though the hashes agree', async () => {
  const subject = tampered((core, count, memory) => {
    memory[core.eventsAddress() + records.EventRecord.fields.body.offset] = 9;
    return count;
  });
  const { mismatch } = await compare(subject, reference, jump);
  expect(mismatch).toMatchObject({ tick: JUMP_TICK, field: 'event 0', actual: expect.stringContaining('body 9') });
});

test('a lost event is found', async () => {
  const { mismatch } = await compare(
    tampered(() => 0),
    reference,
    jump,
  );
  expect(mismatch).toMatchObject({ tick: JUMP_TICK, expected: expect.stringContaining('Jumped'), actual: 'none' });
});

test('a trial in which no tick is compared does not pass', async () => {
  await expect(compare(reference.core, reference, { name: 'idling', play: create_world })).rejects.toThrow('No tick');
});

test('another rules number alone is no difference, even across restores and replays', async () => {
  const rules = constants.RULES_VERSION + 1;
  const sound = `RULES_VERSION: u32 = ${constants.RULES_VERSION};`;
  const file = readdirSync(join(ROOT, 'assembly'), { recursive: true }).find(
    (path) => path.endsWith('.ts') && readFileSync(join(ROOT, 'assembly', path), 'utf8').includes(sound),
  );
  const core = coreFrom(await plant({ file, sound, broken: `RULES_VERSION: u32 = ${rules};` }));
  const [trial] = corpusTrials([history]);
  const layout = { ...reference.layout, constants: { ...constants, RULES_VERSION: rules } };
  expect((await compare(reference.core, { core, layout }, trial)).mismatch).toBeUndefined();
  // Told the wrong number, it does refuse the scene's snapshots.
  const { mismatch } = await compare(reference.core, { ...reference, core }, trial);
  expect(mismatch?.field).toBe('the status of a command');
});
