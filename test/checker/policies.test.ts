// Each rule of the checker about policies, crowds and events is shown a tick that keeps it and one that breaks it.
import { create_world, type WorldEvent } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { judgeTick } from '../support/checker.js';
import { expectNear } from '../support/expect.js';
import { block, blockShape, floor, ride } from '../support/fixtures.js';
import { Ledger } from '../support/ledger.js';
import { toPose } from '../support/poses.js';
import { Shadow } from '../support/shadow.js';
import { bodyView, capsuleView, viewOf } from '../support/sketches.js';
import { ZERO } from '../support/vectors.js';
import type { BodyView, CharacterView, View, Violation } from '../support/view.js';

const WALL = blockShape('box', [0.1, 5, 5]);
const kindsOf = (violations: Violation[]) => violations.map((violation) => violation.kind);
/** Leaves out the untrue events that some tests offer as excuses. */
const faults = (before: View, after = before, events: WorldEvent[] = []) =>
  kindsOf(judgeTick(before, after, events).violations).filter((kind) => kind !== 'false_overlap');
const overlap = (character: number, what: { body: number } | { other: number }, depth = 0.1): WorldEvent => ({
  type: 'overlap',
  tick: 1,
  character,
  depth,
  ...what,
});

/** The capsule touches the wall at ±0.5. */
const byWall = (x: number, body: Partial<BodyView> = {}, character: Partial<CharacterView> = {}) =>
  viewOf([bodyView(WALL, body)], [capsuleView([x, 0, 0], character)]);

describe('bodies', () => {
  test.each<[string, Partial<BodyView>, Partial<CharacterView>, boolean]>([
    ['a solid', {}, {}, true],
    ['a body that shares only the highest layer', { layers: 2 ** 31 }, { mask: 2 ** 31 + 1 }, true],
    ['a body on another layer', { layers: 2 }, {}, false],
    ['a trigger', { kind: 'trigger' }, {}, false],
    ['a one-way body', { kind: 'one_way' }, {}, false],
    ['a solid, when dead', {}, { isAlive: false }, false],
  ])('being in or going through %s', (_, body, character, isFault) => {
    const at = (x: number) => byWall(x, body, character);
    expect([...faults(at(0.4)), ...faults(at(-0.5), at(0.5))]).toEqual(isFault ? ['overlap', 'pass_through'] : []);
  });

  test('a report body may pass through, but being in it needs an event that names it or a deeper one', () => {
    const at = (x: number) => byWall(x, { kind: 'report' });
    expect(faults(at(-0.5), at(0.5))).toEqual([]);
    expect(faults(at(0.5), at(0.4), [overlap(1, { body: 1 })])).toEqual([]);
    expect(faults(at(0.5), at(0.4))).toEqual(['overlap']);
    expect(faults(at(0.5), at(0.4), [overlap(1, { body: 2 }, 0.2)])).toEqual([]);
    expect(faults(at(0.5), at(0.4), [overlap(1, { body: 2 }, 0.05)])).toEqual(['overlap']);
  });

  test('being in a report body does not excuse being in a solid', () => {
    const press = bodyView(WALL, { kind: 'report', pose: toPose([0.7, 0, 0]) });
    const at = (x: number) => viewOf([bodyView(WALL), press], [capsuleView([x, 0, 0])]);
    expect(faults(at(0.5), at(0.5), [overlap(1, { body: 2 })])).toEqual([]);
    expect(faults(at(0.5), at(0.4), [overlap(1, { body: 2 }), overlap(1, { body: 1 })])).toEqual(['overlap']);
  });

  test('an event does not excuse a character that began in the clear, nor does one about another character', () => {
    expect(faults(byWall(0.5), byWall(0.4), [overlap(1, { body: 1 })])).toEqual(['overlap']);
    expect(faults(byWall(0.5), byWall(-0.5), [overlap(1, { body: 1 })])).toEqual(['pass_through']);
    expect(faults(byWall(0.4), byWall(0.4), [overlap(1, { other: 1 })])).toEqual(['overlap']);
  });

  test('ground must be the body that is touched, and one that can hold the character', () => {
    expect(faults(byWall(0.5, { kind: 'one_way' }, { ground: 1 }))).toEqual([]);
    expect(faults(byWall(0.5, {}, { ground: 2 }))).toEqual(['hover']);
    expect(faults(byWall(0.5, { kind: 'trigger' }, { ground: 1 }))).toEqual(['hover']);
    expect(faults(byWall(0.5, { layers: 2 }, { ground: 1 }))).toEqual(['hover']);
  });
});

describe('characters', () => {
  const apart = (x: number, changes: Partial<CharacterView> = {}, y = 0) =>
    viewOf([], [capsuleView(ZERO), capsuleView([x, y, 0], changes)]);

  test('over 1 mm inside each other fail, unless both are told', () => {
    const [first, second, inside] = [overlap(1, { other: 2 }), overlap(2, { other: 1 }), apart(0.7989)];
    expect(faults(apart(0.7991))).toEqual([]);
    expect(faults(inside, inside, [first, second])).toEqual([]);
    for (const events of [[], [first], [second], [first, overlap(2, { body: 1 })]]) {
      expect(faults(inside, inside, events)).toEqual(['overlap']);
    }
  });

  test('in a pile may be told of a deeper overlap instead, but not of a slighter one', () => {
    const told = (depth: number) =>
      faults(
        apart(0.7),
        apart(0.7),
        [1, 2].map((id) => overlap(id, { other: 3 }, depth)),
      );
    expect([told(0.2), told(0.05)]).toEqual([[], ['overlap']]);
  });

  test('that go through each other fail, and those that go round or travel together pass', () => {
    const together = viewOf([], [capsuleView([9, 0, 0]), capsuleView([9.8, 0, 0])]);
    expect(faults(apart(0.8), apart(-0.8))).toEqual(['pass_through']);
    expect(faults(apart(0.8), apart(0, {}, 0.8))).toEqual([]);
    expect(faults(apart(0.8), together)).toEqual([]);
  });

  test.each<Partial<CharacterView>>([{ blocksOthers: false }, { isAlive: false }, { mask: 2 }, { layers: 2 }])(
    'ignore each other if one has %j',
    (changes) => {
      expect([...faults(apart(0.1, changes)), ...faults(apart(0.8, changes), apart(-0.8, changes))]).toEqual([]);
    },
  );
});

test('an overlap event must be true of the start of the tick or of its end', () => {
  const pair = (x: number) => viewOf([], [capsuleView(ZERO), capsuleView([x, 0, 0])]);
  const verdicts = [
    judgeTick(byWall(0.4), byWall(0.5), [overlap(1, { body: 1 })]),
    judgeTick(pair(0.7), pair(0.8), [overlap(1, { other: 2 })]),
    judgeTick(byWall(0.5), byWall(0.5), [overlap(1, { body: 1 })]),
    judgeTick(pair(0.8), pair(0.8), [overlap(1, { other: 2 })]),
  ];
  expect(verdicts.map(({ violations }) => kindsOf(violations))).toEqual([[], [], ['false_overlap'], ['false_overlap']]);
});

describe('harm', () => {
  const [whole, hurt, dead] = [byWall(1), byWall(1, {}, { health: 90 }), byWall(1, {}, { isAlive: false, health: 0 })];
  const warning = (tick: number, body = 1): WorldEvent => ({
    type: 'crush_warning',
    tick,
    character: 1,
    body,
    ticks: 30,
  });
  const damage: WorldEvent = { type: 'damage', tick: 40, character: 1, body: 1, amount: 10, health: 90 };
  const killed: WorldEvent = { type: 'killed', tick: 40, character: 1, body: 1 };

  test.each<[string, WorldEvent[], string[]]>([
    ['a warning just in time', [warning(10)], []],
    ['no warning', [], ['unwarned_harm']],
    ['a warning a tick late', [warning(11)], ['unwarned_harm']],
    ["another body's warning", [warning(1, 2)], ['unwarned_harm']],
    ['a new warning that has not run', [warning(1), warning(30)], ['unwarned_harm']],
  ])('after %s', (_, warnings, expected) => {
    const ledger = new Ledger();
    ledger.judge(whole, whole, warnings);
    expect(kindsOf(ledger.judge(whole, hurt, [damage]))).toEqual(expected);
    expect(kindsOf(ledger.judge(whole, dead, [killed]))).toEqual(expected);
  });

  test('with no event fails', () => {
    for (const after of [hurt, dead]) expect(kindsOf(new Ledger().judge(whole, after, []))).toEqual(['silent_harm']);
  });
});

describe('trigger events', () => {
  const [inside, outside] = [0.498, 0.502].map((x) => byWall(x, { kind: 'trigger' }));
  const enter: WorldEvent = { type: 'trigger_enter', tick: 1, character: 1, body: 1 };
  const exit: WorldEvent = { ...enter, type: 'trigger_exit' };

  test.each<[string, View, WorldEvent[], boolean]>([
    ['an entry', inside, [enter], false],
    ['a crossing', outside, [enter, exit], false],
    ['a missed entry', inside, [], true],
    ['a missed exit', outside, [enter], true],
    ['a second entry', inside, [enter, enter], true],
    ['an exit with no entry', outside, [exit], true],
    ['staying in when dead', byWall(0, { kind: 'trigger' }, { isAlive: false }), [enter], true],
  ])('%s', (_, after, events, isFault) => {
    expect(kindsOf(new Ledger().judge(after, after, events))).toEqual(isFault ? ['trigger'] : []);
  });
});

test('a scene measures a crouching character by its lower capsule', async () => {
  const { scene, rider } = await ride(floor());
  const roof = scene.add_body(block('box', [-1, -1, 3], [1, 1, 4]));
  rider.set_crouch(true);
  scene.step();
  expectNear(scene.gap(rider, roof), 3 - 1.4);
});

test('a shadow notices state that a snapshot leaves out', async () => {
  const [world, shadow] = [await create_world(), new Shadow(await create_world())];
  const character = world.add_character();
  const stale = world.save();
  shadow.step(world);
  character.add_velocity([1, 0, 0]);
  world.save = () => stale;
  expect(() => shadow.step(world)).toThrow(/when rewound/);
});
