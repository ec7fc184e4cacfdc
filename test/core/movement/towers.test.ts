import { type Character, type CharacterSettings, create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { moving, range } from '../../support/fixtures.js';
import { GRAVITY, HEAD_HEIGHT, JUMP_SPEED, jumpHeight, STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about, rotate } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_HOVER, POSITION_TOLERANCE, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { distance, subtract, toVec, type Vec, Z } from '../../support/vectors.js';
import { lastOf, Rig } from './rig.js';
import { between, flight, LEVEL } from './scenery.js';
import { atLeast, atMost, check, EVERY_VESSEL, type Fault, grid, near, sweep } from './sweep.js';

/** Metres that a rider may be from its place: the rounding of a few changes of axes. */
const NO_DRIFT = 2e-6;
const BOXES = { kinds: ['box'] } as const;

/** From the centre of a bearer to that of a rider who stands `aside` from the top of its head. */
const offsetOn = (aside: number): Vec => [aside, 0, HEAD_HEIGHT - 2 * RADIUS + Math.sqrt(4 * RADIUS ** 2 - aside ** 2)];

/** From the bottom up, each put down on the head of the last. */
function addTower(rig: Rig, count: number, [x, y]: number[], aside = 0, settings: CharacterSettings = {}): Character[] {
  const [dx, , dz] = offsetOn(aside);
  return range(count).map((level) =>
    rig.addCharacter([x + level * dx, y, STANDING + level * dz], { standable: true, ...settings }),
  );
}

const offsetOf = (rig: Rig, [bearer, rider]: Character[]) => subtract(rig.placeOf(rider), rig.placeOf(bearer));
const isOn = (rider: Character, bearer: Character): Fault =>
  rider.get_ground_character() === bearer ? undefined : `${rider.id} is not on ${bearer.id}`;
const isOff = (rider: Character): Fault => rider.get_ground_character() && `${rider.id} is still on a head`;
const isSound = (rig: Rig): Fault => atMost('overlaps', rig.count('overlap'), 0);

describe('a tower of three on a turntable', () => {
  const SPIN = 0.7;

  async function play(ids: number[], rate: number) {
    const rig = new Rig(await create_world({ tick_rate: rate }), { kind: 'box', vessel: 'land', rate });
    rig.addBlock(between([-20, -20, -1], [20, 20, 0]), { motion: { type: 'velocity', angular: [0, 0, SPIN] } });
    const [dx, , dz] = offsetOn(0.2);
    const tower = ids.map((id, level) =>
      rig.world.add_character({ id, standable: true, position: [5 + level * dx, 0, STANDING + level * dz] }),
    );
    let drift = 0;
    rig.run(20, (time) => {
      tower[0].set_move(time % 4 < 3 ? 1 : 0, 0, 2 * time);
      const wanted = rotate(about(Z, SPIN * time), offsetOn(0.2));
      drift = Math.max(drift, ...[0, 1].map((level) => distance(offsetOf(rig, tower.slice(level)), wanted)));
    });
    return { drift, events: rig.events, places: tower.map((character) => rig.placeOf(character)) };
  }

  test.each([20, 60, 240])('does not drift as the lowest walks, at %d Hz, in any order of ids', async (rate) => {
    const first = await play([1, 2, 3], rate);
    expect(first.drift).toBeLessThan(5 * NO_DRIFT);
    expect(first.events).toEqual([]);
    expect(distance(first.places[0], [5, 0, STANDING])).toBeGreaterThan(1);
    expect((await play([3, 1, 2], rate)).places).toEqual(first.places);
    expect((await play([3, 2, 1], rate)).places).toEqual(first.places);
  });
});

describe('a head', () => {
  function catches(rig: Rig, { aside, height }: { aside: number; height: number }) {
    rig.addGround(LEVEL);
    const bearer = rig.addStanding(0, 0, { standable: true });
    const rider = rig.addCharacter([aside, 0, STANDING + offsetOn(aside)[2] + height]);
    rig.run(1.5);
    const [landing] = rig.events.filter((event) => event.type === 'landed');
    const closing = Math.sqrt(2 * GRAVITY * height) * Math.sqrt(1 - (aside / (2 * RADIUS)) ** 2);
    return [
      isOn(rider, bearer),
      near('events', rig.events.length, 1, 0),
      near('the head that it landed on', landing?.other ?? 0, bearer.id, 0),
      near('landing speed', landing?.speed, closing, GRAVITY * rig.tick),
      atMost('distance from its place', distance(offsetOf(rig, [bearer, rider]), offsetOn(aside)), POSITION_TOLERANCE),
      rider.is_grounded() && !rider.get_ground_body() ? undefined : 'it has no ground, or a body for ground',
      near('normal', rig.toShipAxes(toVec(rider.get_ground_normal()))[0], aside / (2 * RADIUS), 0.001),
    ];
  }
  test('is landed on, with one event', () => sweep(catches, grid({ aside: [0, 0.5], height: [0.1, 5] }), BOXES));

  test('is no ground where it is too steep, or without `standable`', () =>
    sweep(
      (rig, { aside, standable }) => {
        rig.addGround(LEVEL);
        rig.addStanding(0, 0, { standable });
        const rider = rig.addCharacter([aside, 0, 5]);
        rig.run(3);
        return [isOff(rider), near('height', rig.placeOf(rider)[2], STANDING, MAX_HOVER), isSound(rig)];
      },
      [
        { aside: 0.7, standable: true },
        { aside: 0.1, standable: false },
      ],
      BOXES,
    ));

  test('carries up stairs and through a jump, with no event of the rider', () =>
    sweep(
      (rig) => {
        rig.addGround(flight(0.18, 0.28, 10));
        const tower = addTower(rig, 2, [-1, 0], 0.1);
        let drift = 0;
        tower[0].set_move(1, 0);
        rig.run(1.6, (time) => {
          if (Math.abs(time - 0.9) < rig.tick / 2) tower[0].jump();
          if (rig.setting.vessel !== 'frameless ship')
            drift = Math.max(drift, distance(offsetOf(rig, tower), offsetOn(0.1)));
        });
        return [
          isOn(tower[1], tower[0]),
          atMost('drift', drift, NO_DRIFT),
          atLeast('height', rig.placeOf(tower[0])[2], STANDING + 1.7),
          atMost('its events', rig.events.filter(({ character }) => character === tower[1].id).length, 0),
          near('jumps', rig.count('jumped'), 1, 0),
        ];
      },
      [{}],
      EVERY_VESSEL,
    ));

  function jumpsFrom(rig: Rig, { deck }: { deck: number }) {
    rig.addBlock(between([-30, -30, -1], [30, 30, 0]), { motion: moving([0, deck, 0]) });
    const tower = addTower(rig, 2, [0, 0]);
    tower[0].set_move(1, 0);
    rig.run(0.2);
    const speed = toVec(tower[1].get_velocity());
    tower[1].jump();
    let [ticks, error] = [0, 0];
    rig.run(0.4, () => {
      const height = jumpHeight(++ticks, JUMP_SPEED, GRAVITY, rig.tick);
      error = Math.max(error, distance(offsetOf(rig, tower), [0, 0, HEAD_HEIGHT + height]));
    });
    rig.run(0.5);
    return [
      rig.setting.vessel === 'land'
        ? atMost('velocity off by', distance(speed, [WALK_SPEED, deck, 0]), SPEED_TOLERANCE)
        : undefined,
      atMost('distance from the arc', error, POSITION_TOLERANCE),
      isOn(tower[1], tower[0]),
      near('events with `other`', rig.events.filter((event) => 'other' in event).length, 3, 0),
    ];
  }
  test('gives its motion to a jumper exactly once', () => sweep(jumpsFrom, [{ deck: 0 }], BOXES));
  test('adds that of the deck under it', () => sweep(jumpsFrom, [{ deck: 20 }], { ...BOXES, vessels: ['land'] }));

  test('in a jump adds its rise to that of its rider, and keeps its own', () =>
    sweep(
      (rig) => {
        rig.addGround(LEVEL);
        const [bearer, rider] = addTower(rig, 2, [0, 0]);
        rig.step();
        bearer.jump();
        rig.step();
        rider.jump();
        const rises = [0, 0];
        rig.run(0.7, () => {
          for (const [level, one] of [bearer, rider].entries())
            rises[level] = Math.max(rises[level], rig.placeOf(one)[2] - STANDING - level * HEAD_HEIGHT);
        });
        const apex = JUMP_SPEED ** 2 / (2 * GRAVITY);
        return [
          near('its rise', rises[0], apex, JUMP_SPEED * rig.tick),
          atLeast('that of its rider', rises[1], 2.8 * apex),
        ];
      },
      [{}],
      BOXES,
    ));

  test('is walked off, and onto a ledge beside it', () =>
    sweep(
      (rig, { hasLedge }) => {
        rig.addGround(LEVEL);
        if (hasLedge) rig.addBlock(between([RADIUS + 0.01, -5, 0], [9, 5, HEAD_HEIGHT - 0.05]));
        const [bearer, rider] = addTower(rig, 2, [0, 0]);
        rider.set_move(0.5, 0);
        const [x, , z] = lastOf(rig.follow(rider, 1.5)).position;
        return [
          isOff(rider),
          atLeast('distance', x, 2.5),
          near('height', z, STANDING + (hasLedge ? HEAD_HEIGHT - 0.05 : 0), MAX_HOVER),
          near('falls', rig.count('left_ground'), hasLedge ? 0 : 1, 0),
          atMost('the bearer moved', distance(rig.placeOf(bearer), [0, 0, STANDING]), POSITION_TOLERANCE),
        ];
      },
      grid({ hasLedge: [false, true] }),
      BOXES,
    ));

  test('loses its rider to a beam that it walks under', () =>
    sweep(
      (rig, { aside }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([2, -5, HEAD_HEIGHT + 1], [2.5, 5, 9]));
        const [bearer, rider] = addTower(rig, 2, [0, 0], aside);
        bearer.set_move(1, 0);
        rig.run(2);
        return [
          isOff(rider),
          isSound(rig),
          atLeast('its distance', rig.placeOf(bearer)[0], 6),
          near('the height of the rider', rig.placeOf(rider)[2], STANDING, MAX_HOVER),
        ];
      },
      grid({ aside: [-0.3, 0, 0.3] }),
      BOXES,
    ));

  test('neither jumps nor stands up with its rider through a ceiling, and lifts it where there is room', () =>
    sweep(
      (rig, { room }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([-5, -5, 2 * HEAD_HEIGHT + room], [5, 5, 9]));
        const bearer = rig.addStanding(0, 0, { standable: true });
        bearer.set_crouch(true);
        rig.step();
        const crouched = 2 * rig.placeOf(bearer)[2];
        const rider = rig.addCharacter([0, 0, crouched + STANDING]);
        rig.step();
        bearer.set_crouch(false);
        rig.run(0.2);
        bearer.jump();
        rig.run(1);
        return [
          isOn(rider, bearer),
          isSound(rig),
          near('its height', rig.placeOf(rider)[2], (room < 0 ? crouched : HEAD_HEIGHT) + STANDING, MAX_HOVER),
        ];
      },
      grid({ room: [-0.1, 0.2] }),
      BOXES,
    ));

  test.each([
    ['removed', (bearer: Character) => bearer.remove()],
    ['killed', (bearer: Character) => bearer.set_health(0)],
    ['teleported', (bearer: Character) => bearer.teleport([9, 0, STANDING])],
    ['no longer standable', (bearer: Character) => bearer.configure({ standable: false })],
  ])('that is %s lets its rider fall', (_, change) =>
    check((rig) => {
      rig.addGround(LEVEL);
      const [bearer, rider] = addTower(rig, 2, [0, 0], 0.1);
      rig.run(0.1);
      change(bearer);
      rig.world.restore(rig.world.save());
      rig.run(2);
      const left = rig.events.find((event) => event.type === 'left_ground');
      return [
        isOff(rider),
        near('height', rig.placeOf(rider)[2], STANDING, MAX_HOVER),
        near('left', left?.other ?? 0, 1, 0),
      ];
    }, {}),
  );
});

describe('a tower between a press and a floor', () => {
  function isAnswered(rig: Rig, { response, rises }: { response: 'stop' | 'kill'; rises: boolean }) {
    const crush = { response };
    rig.addBlock(between([-5, -5, -1], [5, 5, 0]), rises ? { motion: moving([0, 0, 1]), crush } : {});
    const top = 3 * HEAD_HEIGHT + 1;
    rig.addBlock(between([-5, -5, top], [5, 5, top + 1]), rises ? {} : { motion: moving([0, 0, -1]), crush });
    const tower = addTower(rig, 3, [0, 0], 0.001);
    rig.run(response === 'stop' ? 2 : 9);
    const tickOf = (type: string, { id }: Character) =>
      rig.events.find((event) => event.type === type && event.character === id)?.tick ?? Number.NaN;
    if (response === 'stop') {
      const first = tickOf('crush', tower[2]) * rig.tick;
      return [isSound(rig), isOn(tower[2], tower[1]), near('time of the crush', first, 1, 2 * rig.tick)];
    }
    const warnings = tower.map((one) => tickOf('killed', one) - tickOf('crush_warning', one));
    return [isSound(rig), ...warnings.map((ticks) => atLeast('ticks of warning', ticks, 30))];
  }

  test('holds it, or is warned and killed from the top down', () =>
    sweep(
      isAnswered,
      grid<Parameters<typeof isAnswered>[1]>({ response: ['stop', 'kill'], rises: [false, true] }),
      BOXES,
    ));
});
