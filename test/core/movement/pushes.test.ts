import type { Character, CharacterSettings } from 'surefoot';
import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { range } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_OVERLAP, POSITION_TOLERANCE } from '../../support/tolerances.js';
import { distance, radians, toVec } from '../../support/vectors.js';
import { lastOf, Rig } from './rig.js';
import { between, incline, LEVEL } from './scenery.js';
import { allNear, atLeast, atMost, check, grid, near, sweep } from './sweep.js';

const LAND = { kinds: ['box'], vessels: ['land'] } as const;
const PUSHER: CharacterSettings = { pushes_characters: true, strength: Infinity };

/** They touch, from the origin along +X. The first walks into the rest. */
function addRow(rig: Rig, row: CharacterSettings[]): Character[] {
  const characters = row.map((settings, index) => rig.addStanding(2 * RADIUS * index, 0, settings));
  characters[0].set_move(1, 0);
  return characters;
}

describe('a push', () => {
  function isShared(rig: Rig, { masses, acceleration }: { masses: number[]; acceleration: number }) {
    rig.addGround(LEVEL);
    const row = addRow(
      rig,
      masses.map((mass, index) => ({ mass, acceleration, ...(index === 0 && PUSHER) })),
    );
    rig.run(0.5);
    const wanted = (WALK_SPEED * masses[0]) / masses.reduce((sum, mass) => sum + mass);
    const speeds = rig.follow(row[row.length - 1], 0.3).map(({ velocity }) => velocity[0]);
    return [
      ...allNear('speed', speeds, wanted, 0.02 * WALK_SPEED),
      ...allNear(
        'reported speed',
        row.map((one) => one.get_velocity().x),
        wanted,
        0.02 * WALK_SPEED,
      ),
      atMost('overlaps', rig.count('overlap'), 0),
    ];
  }

  test('takes all on at the speed that their masses share', () =>
    sweep(
      isShared,
      grid({
        masses: [
          [70, 70],
          [200, 50],
          [10, 90],
          [70, 70, 70],
          [300, 20, 40, 30],
        ],
        acceleration: [Infinity, 20],
      }),
      LAND,
    ));

  test('gathers speed as fast as its strength allows', () =>
    sweep(
      (rig, { strength, mass }) => {
        rig.addGround(LEVEL);
        const [, pushed] = addRow(rig, [{ pushes_characters: true, strength, mass: 1e5 }, { mass }]);
        const { time, velocity } = lastOf(rig.follow(pushed, 0.4));
        return [near('speed', velocity[0], (strength / mass) * time, 0.01)];
      },
      grid({ strength: [0, 100, 500], mass: [70, 700] }),
      LAND,
    ));

  test('leaves no velocity behind, and none is given without `pushes_characters`', () =>
    sweep(
      (rig, { pushes }) => {
        rig.addGround(LEVEL);
        const [walker, other] = addRow(rig, [{ pushes_characters: pushes }, {}]);
        rig.run(0.5);
        const place = rig.placeOf(other);
        walker.set_move(0, 0);
        rig.run(0.5);
        return [
          pushes ? atLeast('distance', place[0], 1.4) : near('distance', place[0], 2 * RADIUS, POSITION_TOLERANCE),
          atMost('distance coasted', distance(rig.placeOf(other), place), POSITION_TOLERANCE),
        ];
      },
      grid({ pushes: [true, false] }),
    ));

  function contest(rig: Rig, { mass, pushesBack }: { mass: number; pushesBack: boolean }) {
    rig.addGround(LEVEL);
    const [first, second] = addRow(rig, [PUSHER, { mass, ...(pushesBack && PUSHER) }]);
    second.set_move(-1, 0);
    rig.run(0.2);
    const common = (WALK_SPEED * (70 - mass)) / (70 + mass);
    const speeds = rig.follow(first, 0.2).map(({ velocity }) => velocity[0]);
    return allNear('speed', speeds, pushesBack ? common : Math.max(common, 0), 0.02);
  }
  test('head on goes the way of the heavier, who drives the other back only if it pushes too', () =>
    sweep(contest, grid({ mass: [30, 70, 210], pushesBack: [true, false] }), LAND));

  test('stops at a wall, however strong the pusher', () =>
    sweep(
      (rig, { count }) => {
        rig.addGround(LEVEL);
        const end = 2 * RADIUS * count + 1;
        rig.addBlock(between([end, -5, 0], [end + 0.01, 5, 3]));
        for (const y of [RADIUS + 0.001, -RADIUS - 1.001]) rig.addBlock(between([-2, y, 0], [end, y + 1, 3]));
        const row = addRow(
          rig,
          range(count).map((index) => (index === 0 ? { ...PUSHER, mass: 1e5 } : {})),
        );
        rig.run(2);
        const errors = row.map((one, index) =>
          Math.abs(rig.placeOf(one)[0] - (end - RADIUS * (2 * (count - index) - 1))),
        );
        return [
          atMost('distance from its place', Math.max(...errors), count * MAX_OVERLAP),
          atMost('overlaps', rig.count('overlap'), 0),
        ];
      },
      grid({ count: [2, 5, 8] }),
      { kinds: ['box', 'mesh'] },
    ));

  test('keeps the pushed on a slope, up and down', () =>
    sweep(
      (rig, { degrees }) => {
        const slope = radians(degrees);
        rig.addGround(incline(slope));
        const [pusher, pushed] = [0, 0.9].map((x) =>
          rig.addCharacter([x, 0, STANDING + x * Math.tan(slope) + 0.1], PUSHER),
        );
        rig.run(0.3);
        pusher.set_move(1, 0);
        const path = rig.follow(pushed, 0.4);
        return [atLeast('distance', lastOf(path).position[0], 1.5), atMost('falls', rig.count('left_ground'), 0)];
      },
      grid({ degrees: [-25, 25] }),
    ));

  test('in a scrum gives the same result in any order of ids', async () => {
    const play = async (idOf: (index: number) => number) => {
      const rig = new Rig(await create_world(), { kind: 'box', vessel: 'land', rate: 60 });
      rig.addGround(LEVEL);
      const crowd = range(12).map((index) => {
        const [x, y] = [1.03 * (index % 4) - 1.4, 1.07 * (index >> 2) - 1.1];
        const settings = { pushes_characters: index % 3 > 0, mass: 40 + 11 * index };
        const character = rig.world.add_character({ id: idOf(index), position: [x, y, STANDING], ...settings });
        character.set_move(-x, -y);
        return character;
      });
      rig.run(0.25);
      return crowd.map((character) => rig.placeOf(character));
    };
    const [first, second] = [await play((index) => index + 1), await play((index) => 12 - index)];
    expect(Math.max(...first.map((place, index) => distance(place, second[index])))).toBeLessThan(POSITION_TOLERANCE);
  });
});

test('two who meet each get one hit, at their closing speed', () =>
  sweep(
    (rig, { pace, aside, gap, pushes }) => {
      rig.addGround(LEVEL);
      const runner = rig.addStanding(0, 0, { hit_speed: 1, pushes_characters: pushes });
      const other = rig.addStanding(2 * RADIUS + gap, aside, { hit_speed: 1 });
      runner.set_move(1, 0);
      other.set_move(pace / WALK_SPEED, 0);
      rig.run(1.2);
      const hits = rig.events.filter((event) => event.type === 'hit');
      const closing = (WALK_SPEED - pace) * Math.sqrt(1 - (aside / (2 * RADIUS)) ** 2);
      return [
        near('hits', hits.length, 2, 0),
        ...allNear(
          'speed',
          hits.map(({ speed }) => speed),
          closing,
          0.1 * closing,
        ),
        hits[0]?.other === other.id && hits[1]?.other === runner.id ? undefined : 'they do not name each other',
        atMost('normal along X', rig.toShipAxes(toVec(hits[0].normal))[0], -0.8),
      ];
    },
    grid({ pace: [0, -4, 1], aside: [0, 0.3], gap: [1, 1.013], pushes: [false, true] }),
    { kinds: ['box'] },
  ));

test('get_contacts lists the characters that it touches, after the bodies', () =>
  check((rig) => {
    rig.addGround(LEVEL);
    const [own, beside] = [rig.addStanding(0, 0), rig.addStanding(2 * RADIUS + 0.002, 0)];
    rig.addStanding(0, 2 * RADIUS + 0.01);
    rig.addStanding(-2 * RADIUS, 0, { collide_with_characters: false });
    rig.step();
    // Many queries are answered through a tree, and the first few are not.
    return range(30).flatMap(() => {
      const [floor, contact, ...rest] = own.get_contacts();
      expect([floor.other, contact.body, contact.other, rest]).toEqual([undefined, undefined, beside.id, []]);
      return [
        near('gap', contact.distance, 0.002, 1e-6),
        atMost('normal off by', distance(toVec(contact.normal), [-1, 0, 0]), 1e-6),
        atMost('point off by', distance(toVec(contact.point), [RADIUS + 0.002, 0, STANDING]), 1e-4),
      ];
    });
  }, {}));

function standsUpWhilePushed(rig: Rig, { standsAfter }: { standsAfter: number }) {
  rig.addGround(LEVEL);
  const [, pushed] = addRow(rig, [PUSHER, {}]);
  pushed.set_crouch(true);
  // Its lower cap is beside a standing head, and above a crouching one.
  const hoverer = rig.addCharacter([1.91, 0, 2.3 * STANDING], { gravity: 0, mass: 10_000 });
  const gaps = range(20).flatMap((tick) => {
    if (tick === standsAfter) pushed.set_crouch(false);
    rig.step();
    return hoverer.get_contacts().map((contact) => contact.distance);
  });
  return [atLeast('least gap', Math.min(0, ...gaps), -MAX_OVERLAP)];
}

test('one who stands up as it is pushed does not go into another overhead', async () => {
  for (const standsAfter of range(14)) await check(standsUpWhilePushed, { standsAfter });
});
