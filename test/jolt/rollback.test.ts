import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { bad, expectRefusal } from '../api/refusals.js';
import { expectNear, expectPosition } from '../support/expect.js';
import { STANDING } from '../support/formulas.js';
import { idOf, jolt, openLab, vecOf } from './lab.js';
import { Yard } from './yard.js';

async function openYard() {
  const lab = await openLab();
  const yard = new Yard(lab);
  yard.connect();
  return { lab, yard, ...lab.connection };
}

test('a replay verifies in a process that never loads Jolt', async () => {
  const { lab, yard } = await openYard();
  const recorder = lab.world.record();
  for (let tick = 0; tick < 300; tick++) yard.step();
  const script = `import { readFileSync } from 'node:fs';
    import { verify_replay } from 'surefoot';
    console.log(JSON.stringify(await verify_replay(readFileSync(0))));`;
  const options = { cwd: new URL('../..', import.meta.url), input: recorder.finish(), encoding: 'utf8' } as const;
  const verdict = execFileSync(process.execPath, ['--input-type=module', '--eval', script], options);
  expect(JSON.parse(verdict)).toEqual({ ok: true, judged: 'hashes', ticks: 300, hash: lab.world.hash() });
});

test('the two halves are the same as jolt_update', async () => {
  const [whole, halved] = [await openYard(), await openYard()];
  halved.lab.connection.jolt_update = () => {
    halved.before_jolt_step();
    halved.lab.runtime.Step(1 / 60, 1);
    return halved.after_jolt_step();
  };
  for (let tick = 0; tick < 100; tick++) expect(halved.yard.step()).toEqual(whole.yard.step());
  expect(halved.yard.observe()).toEqual(whole.yard.observe());
});

test('jolt_advance takes the same ticks at any frame rate', async () => {
  const [stepped, advanced] = [await openYard(), await openYard()];
  const ticks: number[] = [];
  stepped.lab.run(30);
  for (let frame = 0; frame < 72; frame++) advanced.jolt_advance(1 / 144, (tick) => ticks.push(tick));
  expect(ticks).toEqual(Array.from({ length: 30 }, (_, tick) => tick));
  expect(advanced.yard.observe()).toEqual(stepped.yard.observe());
});

describe('the joint snapshot', () => {
  test('rewinding 7 ticks on every tick gives the straight run, in both engines', async () => {
    const [straight, rewound] = [await openYard(), await openYard()];
    const start = straight.yard.crates.map((crate) => crate.GetPosition().GetX());
    const seen = Array.from({ length: 280 }, () => [straight.yard.step(), straight.yard.observe()]);
    const moved = straight.yard.crates.filter(
      (crate, index) => Math.abs(crate.GetPosition().GetX() - start[index]) > 0.2,
    );
    expect(moved.length).toBeGreaterThan(1);

    const snapshot = rewound.save();
    for (let tick = 0; tick + 7 <= seen.length; tick++) {
      for (let ahead = 0; ahead < 7; ahead++) rewound.yard.step();
      expect(rewound.yard.observe()).toEqual(seen[tick + 6][1]);
      rewound.restore(snapshot);
      expect([rewound.yard.step(), rewound.yard.observe()]).toEqual(seen[tick]);
      expect(rewound.save(snapshot)).toBe(snapshot);
      expect(snapshot.tick).toBe(tick + 1);
    }
  });

  test('is refused while Jolt has other bodies, and taken once the game has put them back', async () => {
    const lab = await openLab();
    const plan = { motion: 'kinematic', position: [0, 0, 0] } as const;
    let deck = lab.deck(5, plan);
    const id = idOf(deck);
    const { save, restore, get_body } = lab.connect();
    const rider = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.setVelocity(deck, [1, 0, 0]);
    lab.run(5);
    const [snapshot, mirror] = [save(), get_body(deck)];
    lab.run(10);
    const future = lab.world.hash();

    const newer = lab.deck(1, { position: [20, 0, 0] });
    expectRefusal(
      () => restore(snapshot),
      'jolt_differs',
      `Jolt body ${idOf(newer)} is newer since the snapshot of tick 5`,
    );
    expect(lab.world.hash()).toBe(future);
    lab.run(1);
    lab.destroy(newer);
    lab.bodies.RemoveBody(deck.GetID());
    expectRefusal(() => restore(snapshot), 'jolt_differs', /has been removed/);
    lab.bodies.DestroyBody(deck.GetID());
    lab.run(1);
    expectRefusal(() => restore(snapshot), 'jolt_differs', /has been destroyed/);

    deck = lab.deck(5, { ...plan, id });
    restore(snapshot);
    lab.run(10);
    expect(lab.world.hash()).toBe(future);
    expect([get_body(deck), rider.get_ground_body()]).toEqual([mirror, mirror]);
  });

  test('that Jolt refuses half way changes nothing', async () => {
    const [{ lab, yard, save, restore }, twin] = [await openYard(), await openYard()];
    const settings = lab.own(new jolt.DistanceConstraintSettings());
    const constraint = settings.Create(yard.crates[0], yard.crates[1]);
    lab.system.AddConstraint(constraint);
    const snapshot = save();
    lab.system.RemoveConstraint(constraint);
    for (let tick = 0; tick < 40; tick++) {
      if (tick === 30) expectRefusal(() => restore(snapshot), 'jolt_differs', /constraints/);
      expect([yard.step(), yard.observe()]).toEqual([twin.yard.step(), twin.yard.observe()]);
    }
  });

  test('follows a shape that was changed since, as Jolt does not restore shapes', async () => {
    const lab = await openLab();
    const block = lab.add(lab.box([1, 1, 1]));
    const { save, restore } = lab.connect();
    const snapshot = save();
    lab.bodies.SetShape(block.GetID(), lab.box([1, 1, 2]), false, jolt.EActivation_DontActivate);
    lab.run(1);
    restore(snapshot);
    lab.run(1);
    expect(lab.world.raycast([0, 0, 5], [0, 0, -1])?.distance).toBe(3);
  });

  test('must be from this connection', async () => {
    const [first, second] = [await openYard(), await openYard()];
    expectRefusal(() => first.restore(second.save()), 'wrong_type', /save\(\) of this connection/);
    expectRefusal(() => first.restore(bad(first.lab.world.save())), 'wrong_type');
    expectRefusal(() => first.save(bad({})), 'wrong_type', /^into/);
  });
});

test('after a restore of the world alone, the mirrors are brought in line with Jolt as it is', async () => {
  const lab = await openLab();
  const deck = lab.deck(5, { motion: 'kinematic' });
  const [doomed, reshaped] = [20, 30].map((x) => lab.add(lab.box([1, 1, 1]), { position: [x, 0, 0] }));
  const { get_body } = lab.connect();
  const rider = lab.world.add_character({ position: [0, 0, STANDING] });
  lab.setVelocity(deck, [6, 0, 0]);
  lab.run(5);
  const [bytes, hash] = [lab.world.save(), lab.world.hash()];
  lab.destroy(doomed);
  const newer = lab.add(lab.box([1, 1, 3]), { position: [40, 0, 0] });
  lab.bodies.SetShape(reshaped.GetID(), lab.box([1, 1, 2]), false, jolt.EActivation_DontActivate);
  lab.run(10);

  lab.world.restore(bytes);
  expect(lab.world.hash()).toBe(hash);
  const own = lab.world.add_body({ shape: { type: 'sphere', radius: 4 }, position: [50, 0, 0] });
  lab.run(1);
  const heights = [20, 30, 40, 50].map((x) => lab.world.raycast([x, 0, 9], [0, 0, -1])?.point.z);
  expect(heights).toEqual([undefined, 2, 3, 4]);
  expect(get_body(newer)).not.toBe(own);
  expectPosition(rider, [1.6, 0, STANDING], 6);
  expectNear(rider.get_velocity(), vecOf(deck.GetLinearVelocity()));
});

test("a mirror does not take over the game's body that has its id after a restore of the world alone", async () => {
  const lab = await openLab();
  const { get_body } = lab.connect();
  const empty = lab.world.save();
  const own = lab.world.add_body({ shape: { type: 'sphere', radius: 4 }, position: [50, 0, 0] });
  const withOwn = lab.world.save();
  lab.world.restore(empty);
  const block = lab.add(lab.box([1, 1, 1]));
  lab.run(1);
  expect(get_body(block)?.id).toBe(own.id);
  lab.world.restore(withOwn);
  lab.run(1);
  expect([0, 50].map((x) => lab.world.raycast([x, 0, 9], [0, 0, -1])?.point.z)).toEqual([1, 4]);
  expect(get_body(block)).not.toBe(own);
});
