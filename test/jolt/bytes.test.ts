import { crc32 } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectRefusal, unlessRefused } from '../api/refusals.js';
import { STANDING } from '../support/formulas.js';
import { Random } from '../support/random.js';
import { sized } from '../tiers/size.js';
import { freeMemory, idOf, type Jolt, jolt, type Lab, MOVING_LAYER, openLab } from './lab.js';
import { Yard } from './yard.js';

const stateOf = ({ world, connection }: Lab) => ({
  world: Buffer.from(world.save()),
  jolt: Buffer.from(connection.save_bytes()),
});
/** Text is compared far sooner than bytes are. */
const textOf = (state: ReturnType<typeof stateOf>) => [state.world, state.jolt].map((bytes) => bytes.toString('hex'));

function restore({ world, connection }: Lab, state: ReturnType<typeof stateOf>): void {
  world.restore(state.world);
  connection.restore_bytes(state.jolt);
}

async function openYard() {
  const lab = await openLab();
  const yard = new Yard(lab);
  yard.connect();
  lab.connection.save_bytes();
  return { lab, yard };
}

test('a yard that takes the state of another, from any tick and in any order, goes on as that did', async () => {
  const [first, second] = [await openYard(), await openYard()];
  const seen = Array.from({ length: 140 }, () => ({ events: first.yard.step(), state: stateOf(first.lab) }));
  const random = new Random(1);
  for (let round = 0; round < sized(4, 300); round++) {
    const tick = random.below(seen.length - 5);
    restore(second.lab, seen[tick].state);
    expect(textOf(stateOf(second.lab))).toEqual(textOf(seen[tick].state));
    for (let ahead = 1; ahead <= 5; ahead++) expect(second.yard.step()).toEqual(seen[tick + ahead].events);
    expect(textOf(stateOf(second.lab))).toEqual(textOf(seen[tick + 5].state));
  }
});

const CRATE = 7;
/** A larger one has the mass of its shape. */
const addCrate = (lab: Lab, id: number, half = 0.5, mass = half === 0.5 ? 10 : undefined) =>
  lab.add(lab.box([half, half, half]), { id, motion: 'dynamic', mass, position: [id - 7, 0, 0.7] });

/** A floor, a crate that slides, and a character on the crate. */
async function openScene(hasMaker: boolean) {
  const lab = await openLab();
  const floor = lab.deck(20);
  const crate = addCrate(lab, CRATE);
  lab.setVelocity(crate, [2, 0, 0]);
  const make_body = (id: number, kind: number) => (kind ? addCrate(lab, id, 0.6).SetUserData(kind) : addCrate(lab, id));
  lab.connect(hasMaker ? { make_body } : {});
  lab.connection.save_bytes();
  lab.world.add_character({ position: [0, 0, 1.3 + STANDING] });
  lab.run(20);
  return { lab, floor, crate };
}

type Change = (parts: { lab: Lab; floor: Jolt.Body; crate: Jolt.Body }) => unknown;
const ALWAYS: [string, Change][] = [
  ['is removed', ({ lab, crate }) => lab.bodies.RemoveBody(crate.GetID())],
  ['is put to sleep', ({ lab, crate }) => lab.bodies.DeactivateBody(crate.GetID())],
  ['is teleported', ({ lab, floor }) => lab.teleport(floor, [1, 0, -0.2])],
  ['loses its mirror', ({ lab, crate }) => lab.connection.get_body(crate).remove()],
  ['turns static', ({ lab, crate }) => lab.bodies.SetMotionType(crate.GetID(), jolt.EMotionType_Static, 1)],
  ['turns into a sensor', ({ crate }) => crate.SetIsSensor(true)],
  ['changes layer', ({ lab, floor }) => lab.bodies.SetObjectLayer(floor.GetID(), MOVING_LAYER)],
  ['gets more friction', ({ crate }) => crate.SetFriction(3)],
  ['gets bouncy', ({ crate }) => crate.SetRestitution(0.9)],
  ['gets damped', ({ crate }) => crate.GetMotionProperties().SetLinearDamping(2)],
  ['loses its weight', ({ lab, crate }) => lab.bodies.SetGravityFactor(crate.GetID(), -1)],
];
const WITH_MAKER: [string, Change, string][] = [
  ['is made', ({ lab }) => addCrate(lab, 9), 'Jolt body 9 is not in the state'],
  ['is destroyed', ({ lab, crate }) => lab.destroy(crate), 'Jolt body 7 is in the state, but not in Jolt'],
  [
    'gives way to another with its id',
    ({ lab, crate }) => [lab.destroy(crate), addCrate(lab, CRATE, 0.6).SetUserData(1)],
    'Jolt body 7 has another shape',
  ],
  [
    'is reshaped',
    ({ lab, crate }) => [lab.bodies.SetShape(crate.GetID(), lab.box([0.6, 0.6, 0.6]), true, 0), crate.SetUserData(1)],
    'Jolt body 7 has another shape',
  ],
];

describe('when a body', () => {
  const fromNowOn = (lab: Lab) => [lab.run(12), textOf(stateOf(lab))];

  test.each([...ALWAYS, ...WITH_MAKER])(
    '%s, a rollback undoes that, and a joiner gets it',
    async (_, change, fault) => {
      const [scene, joiner] = [await openScene(typeof fault === 'string'), await openScene(typeof fault === 'string')];
      const { lab } = scene;
      const before = stateOf(lab);
      const unchanged = fromNowOn(joiner.lab);
      change(scene);
      // The adapter takes a change in at the next tick, and a state may be saved on either side of that.
      for (const ticks of [0, 1]) {
        lab.run(ticks);
        const after = stateOf(lab);
        const changed = fromNowOn(lab);
        expect(changed).not.toEqual(unchanged);
        restore(joiner.lab, after);
        expect(fromNowOn(joiner.lab)).toEqual(changed);
        restore(lab, before);
        expect(fromNowOn(lab)).toEqual(unchanged);
        restore(lab, after);
      }
    },
  );

  test.each<[string, Change, string]>([
    ...WITH_MAKER,
    ['gets heavier', ({ crate }) => crate.GetMotionProperties().SetInverseMass(0.01), 'Jolt body 7 has another mass'],
    [
      'is hollowed within its bounds',
      ({ lab, floor }) => {
        const halves = [-1, 1].map((side): [number[], number[]] => [
          [5, 20, 0.1],
          [15 * side, 0, 0],
        ]);
        lab.bodies.SetShape(floor.GetID(), lab.compound(halves), false, 0);
      },
      'has another shape',
    ],
  ])('%s, and nothing can make bodies, it is named and nothing changes', async (_, change, fault) => {
    const scene = await openScene(false);
    const { lab } = scene;
    const before = stateOf(lab);
    change(scene);
    const after = lab.connection.save_bytes();
    expectRefusal(() => lab.connection.restore_bytes(before.jolt), 'jolt_differs', fault);
    expect(lab.connection.save_bytes()).toEqual(after);
  });
});

test('a proxy gets the same id whoever came and went in the ticks that were undone', async () => {
  const { lab } = await openScene(false);
  const before = stateOf(lab);
  const ids = [1, 3].map((count) => {
    restore(lab, before);
    const comers = Array.from({ length: count }, (_, index) => lab.world.add_character({ position: [3, index, 2] }));
    lab.run(2);
    return idOf(lab.connection.get_proxy(comers[0]));
  });
  // Character 2, in the second highest of the lab's 256 slots.
  expect(ids).toEqual([2 * 2 ** 23 + 254, 2 * 2 ** 23 + 254]);
});

test('a crouch that is undone leaves no trace in the contacts of one who creeps through a sensor', async () => {
  const lab = await openLab();
  lab.deck(20);
  lab.add(lab.box([2, 2, 2]), { fields: { mIsSensor: true } });
  lab.connect({ proxy_layer: MOVING_LAYER }).save_bytes();
  const creeper = lab.world.add_character({ position: [0, 0, STANDING] });
  // Slow enough for Jolt to use the last tick's contacts again.
  creeper.set_move(0.001, 0);
  lab.run(5);
  const before = stateOf(lab);
  lab.run(1);
  const straight = textOf(stateOf(lab));
  creeper.set_crouch(true);
  lab.run(2);
  restore(lab, before);
  lab.run(1);
  expect(textOf(stateOf(lab))).toEqual(straight);
});

test('a body whose id Jolt chose is named at the next save', async () => {
  const { lab } = await openScene(true);
  const body = lab.deck(1);
  expectRefusal(lab.connection.save_bytes, 'jolt_differs', `Jolt chose the id of body ${idOf(body)}`);
  lab.destroy(body);
  lab.connection.save_bytes();
});

test('a constraint that is newer than the state, or missing, is refused', async () => {
  const { lab, floor, crate } = await openScene(true);
  const without = lab.connection.save_bytes();
  const constraint = lab.own(new jolt.PointConstraintSettings()).Create(floor, crate);
  lab.system.AddConstraint(constraint);
  const tied = lab.connection.save_bytes();
  expectRefusal(() => lab.connection.restore_bytes(without), 'jolt_differs', 'other constraints');
  lab.system.RemoveConstraint(constraint);
  expectRefusal(() => lab.connection.restore_bytes(tied), 'jolt_differs', 'other constraints');
});

test.each<[string, (lab: Lab, id: number) => unknown]>([
  ['was not made by make_body', () => {}],
  ['has another mass than it has in the state. make_body must', (lab, id) => addCrate(lab, id, 0.5, 11)],
])('a make_body that fails leaves Jolt as it was: %s', async (message, make) => {
  const { lab: source } = await openScene(true);
  addCrate(source, 9);
  const lab = await openLab();
  lab.deck(20);
  const own = addCrate(lab, 8);
  lab.connect({ make_body: (id) => (id === 9 ? make(lab, id) : addCrate(lab, id)) });
  lab.run(20);
  const pose = own.GetPosition().GetZ();
  expectRefusal(() => restore(lab, stateOf(source)), 'jolt_differs', message);
  expect([lab.system.GetNumBodies(), idOf(own), own.IsActive(), own.GetPosition().GetZ()]).toEqual([2, 8, true, pose]);
});

test('the world must be restored first, and the bytes must be a state', async () => {
  const { lab } = await openScene(true);
  const state = stateOf(lab);
  lab.run(1);
  expectRefusal(() => lab.connection.restore_bytes(state.jolt), 'out_of_turn', 'Restore the world first');
  expectRefusal(() => lab.connection.restore_bytes(state.world), 'wrong_format');
  expectRefusal(() => lab.connection.restore_bytes(state.jolt.subarray(0, -1)), 'damaged_data', 'checksum');
});

test("a stranger's bytes are refused with nothing changed, or give a Jolt that steps, and nothing leaks", async () => {
  const free = freeMemory();
  const { lab, yard } = await openYard();
  onTestFinished(() => lab.close());
  for (let tick = 0; tick < 45; tick++) yard.step();
  const state = stateOf(lab);
  const outcomes = { refused: 0, taken: 0 };
  for (let seed = 0; seed < sized(60, 2000); seed++) {
    const random = new Random(seed);
    const bytes = Buffer.from(state.jolt);
    const at = random.below(bytes.length - 8);
    if (random.chance(0.5)) bytes[at] ^= 1 << random.below(8);
    else bytes.writeUInt32LE(random.pick([0, 1, 0xffff, 0x7f7f_ffff, 0x7fc0_0000, 0xffff_ffff]), at);
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
    if (await unlessRefused(() => lab.connection.restore_bytes(bytes) ?? true)) {
      outcomes.taken++;
      await unlessRefused(() => lab.run(2));
      restore(lab, state);
    } else outcomes.refused++;
    expect(Buffer.compare(lab.connection.save_bytes(), state.jolt), `seed ${seed}`).toBe(0);
  }
  expect(Math.min(outcomes.refused, outcomes.taken)).toBeGreaterThan(20);
  lab.close();
  expect(freeMemory()).toBe(free);
});
