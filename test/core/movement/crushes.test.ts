import type { Crush, CrushResponse, WorldEvent } from 'surefoot';
import { describe, test } from 'vitest';
import { moving } from '../../support/fixtures.js';
import { HEAD_HEIGHT, STANDING } from '../../support/formulas.js';
import { about, compose, type Quaternion, rotate } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { POSITION_TOLERANCE } from '../../support/tolerances.js';
import { add, addScaled, distance, radians, scale, type Vec, X, Y, Z, ZERO } from '../../support/vectors.js';
import type { Rig } from './rig.js';
import { anchored, between, LEVEL } from './scenery.js';
import { atLeast, atMost, check, EVERY_VESSEL, grid, near, sweep } from './sweep.js';

describe('a wedge that closes', () => {
  interface Wedge {
    trap: 'press' | 'lid' | 'V';
    /** Between the two faces when they first touch the character. */
    degrees: number;
    /** Of closing, in m/s. */
    speed: number;
    response: CrushResponse;
    /** `crush.wedge_angle` in degrees. */
    gripsWithin?: number;
  }

  /** An 8 m slab, whose working face is its underside. */
  const JAW: Vec = [4, 4, 0.25];
  const FACE: Vec = [0, 0, -JAW[2]];
  /** Metres from a lid's hinge to where it touches. */
  const ARM = 3;
  const WARNING_SECONDS = 0.5;
  const CONTACT_SECONDS = 0.7;
  /** Metres that count as where it stands. */
  const STAYS = 0.05;
  const PROOF: Record<CrushResponse, WorldEvent['type']> = {
    stop: 'crush',
    yield: 'crush',
    damage: 'damage',
    kill: 'killed',
    report: 'overlap',
  };

  /** Each trap opens towards +X, and first touches a character at the origin after `CONTACT_SECONDS`. */
  function spring(rig: Rig, { trap, degrees, speed, response, gripsWithin }: Wedge) {
    const crush: Crush = { response };
    if (response === 'kill' || response === 'damage') crush.warning_ticks = rig.ticksIn(WARNING_SECONDS);
    if (gripsWithin !== undefined) Object.assign(crush, { wedge_angle: radians(gripsWithin) });
    const touching = (rotation: Quaternion) => addScaled([0, 0, HEAD_HEIGHT - RADIUS], rotate(rotation, Z), RADIUS);
    const slide = (rotation: Quaternion, velocity: Vec) => {
      const start = addScaled(touching(rotation), velocity, -CONTACT_SECONDS);
      rig.addBlock(anchored(JAW, rotation, FACE, start), { motion: moving(velocity), crush });
    };
    const tilt = about(Y, -radians(degrees));

    rig.addGround(LEVEL);
    if (trap === 'press') slide(tilt, [0, 0, -speed]);
    if (trap === 'V') {
      for (const side of [1, -1]) {
        slide(
          compose(about(Z, (side * radians(degrees)) / 2), about(X, (-side * Math.PI) / 2)),
          scale(Y, (-side * speed) / 2),
        );
      }
    }
    if (trap === 'lid') {
      const hinge = addScaled(FACE, X, -ARM);
      const open = about(Y, -radians(degrees) - (speed / ARM) * CONTACT_SECONDS);
      const lid = anchored(JAW, open, hinge, addScaled(touching(tilt), rotate(tilt, X), -ARM));
      rig.addBlock(lid, { center_of_mass: hinge, motion: moving(ZERO, [0, speed / ARM, 0]), crush });
    }
    return rig.addStanding(0, 0);
  }

  function grips(rig: Rig, wedge: Wedge) {
    const proof = PROOF[wedge.response];
    const victim = spring(rig, wedge);
    // Long enough for a warning that comes with the pinch. A `report` body is followed only until it is well inside.
    const path = rig.follow(
      victim,
      CONTACT_SECONDS + (wedge.response === 'report' ? 0.2 : 0.7),
      () => !victim.is_alive(),
    );
    const tickOf = (type: WorldEvent['type']) => rig.events.find((event) => event.type === type)?.tick ?? Number.NaN;
    const faults = [
      atMost('distance moved', Math.max(...path.map(({ position }) => Math.hypot(position[0], position[1]))), STAYS),
      atLeast(`${proof} events`, rig.count(proof), 1),
    ];
    if (faults[0]) faults.push(`at up to ${Math.max(...path.map(({ velocity }) => velocity[0])).toFixed(1)} m/s`);
    if (rig.count('killed', 'damage') === 0) return faults;
    return [
      ...faults,
      atLeast('ticks of warning', tickOf(proof) - tickOf('crush_warning'), rig.ticksIn(WARNING_SECONDS)),
      // As under a flat press, the warning comes ahead, so the harm need not wait.
      atMost('tick of the harm', tickOf(proof), rig.ticksIn(CONTACT_SECONDS + 0.1) + 3),
    ];
  }

  function pushesOut(rig: Rig, wedge: Wedge) {
    const closed = 0.3;
    const path = rig.follow(spring(rig, wedge), CONTACT_SECONDS + closed / wedge.speed);
    const fastest = Math.max(...path.map(({ velocity }) => Math.hypot(velocity[0], velocity[1])));
    const limit = wedge.gripsWithin === undefined ? 2 : 1 / Math.tan(radians(wedge.gripsWithin));
    return [
      atMost('speed', fastest, limit * wedge.speed),
      atLeast('distance moved', path[path.length - 1].position[0], STAYS),
      atMost('crushes, warnings and overlaps', rig.count('crush', 'crush_warning', 'killed', 'overlap'), 0),
    ];
  }

  const wedges = (lists: Partial<{ [Key in keyof Wedge]: Wedge[Key][] }>) =>
    grid<Wedge>({ trap: ['press'], degrees: [10], speed: [1], response: ['kill'], ...lists });

  test.each(wedges({ degrees: [2, 5, 10], speed: [1, 5] }))(
    'a press tilted $degrees° at $speed m/s warns, and kills where the character stands',
    (wedge) => check(grips, wedge),
  );
  test('a flat press grips, for every response', () =>
    sweep(grips, wedges({ degrees: [0], response: ['kill', 'stop', 'yield', 'damage', 'report'] })));
  test('a tilted press grips', () => sweep(grips, wedges({ degrees: [2, 28], speed: [1, 5] })));
  test('a hinged lid grips', () => sweep(grips, wedges({ trap: ['lid'], degrees: [3, 25], speed: [1, 3] })));
  test('two walls that close like a V grip', () =>
    sweep(grips, wedges({ trap: ['V'], degrees: [4, 28], speed: [1, 5] })));
  test('every response grips', () =>
    sweep(grips, wedges({ trap: ['press', 'lid', 'V'], response: ['stop', 'yield', 'damage', 'report'] }), {
      kinds: ['box', 'mesh'],
    }));
  test('one wider than 30° pushes the character out, at under twice the closing speed', () =>
    sweep(pushesOut, wedges({ trap: ['press', 'V'], degrees: [35, 55], speed: [3] }), EVERY_VESSEL));
  test('a plough that slides over the floor takes the character along at its own speed', () =>
    sweep(
      (rig, { degrees }) => {
        const tilt = about(Y, -radians(degrees));
        const touching = addScaled([0, 0, HEAD_HEIGHT - RADIUS], rotate(tilt, Z), RADIUS);
        rig.addGround(LEVEL);
        rig.addBlock(anchored(JAW, tilt, FACE, addScaled(touching, X, -0.2)), { motion: moving(scale(X, 2)) });
        const path = rig.follow(rig.addStanding(0, 0), 1);
        return [
          near('distance moved', path[path.length - 1].position[0], 1.8, 0.01),
          atMost('crushes', rig.count('crush'), 0),
        ];
      },
      grid({ degrees: [5, 15, 28] }),
    ));
  test('a greater wedge_angle grips in a wider wedge', () =>
    sweep(grips, wedges({ trap: ['press', 'lid', 'V'], degrees: [40], gripsWithin: [45] }), { kinds: ['box'] }));
  test('a smaller wedge_angle lets a narrower wedge push out', () =>
    sweep(pushesOut, wedges({ trap: ['press', 'V'], degrees: [15], gripsWithin: [10] }), { kinds: ['box'] }));
});

describe('a driven ship that was held while its targets went on', () => {
  interface Hold {
    speed: number;
    heldSeconds: number;
    /** Ticks from getting free to the rider's jump. */
    jumpDelay: number;
  }

  function rejoins(rig: Rig, { speed, heldSeconds, jumpDelay }: Hold) {
    const hull = between([-40, -3, 0.1], [0, 3, 3]);
    rig.addGround(LEVEL);
    const ship = rig.addBlock(hull, { motion: { type: 'driven' } });
    // Someone between the bow and a quay holds the ship.
    const quay = rig.addBlock(between([2 + 2 * RADIUS, -3, 0], [4, 3, 3]));
    const blocker = rig.addStanding(2 + RADIUS, 0);
    const rider = rig.addCharacter([-5, 0, 3 + STANDING]);
    const target = () => add(hull.position, [speed * rig.tick * rig.world.tick, 0, 0]);
    const steer = () => ship.move_to(addScaled(target(), X, speed * rig.tick));

    let heldTicks = 0;
    steer();
    rig.run(2 + heldSeconds, () => {
      steer();
      if (ship.is_held()) heldTicks++;
      return heldTicks === rig.ticksIn(heldSeconds);
    });
    blocker.remove();
    quay.remove();

    const places = [rig.placeOf(ship)];
    if (jumpDelay === 0) rider.jump();
    // At twice the speed it needs as long as it was held. It is given three times that.
    const path = rig.follow(rider, Math.max(3 * heldSeconds, 0.5), () => {
      steer();
      if (places.push(rig.placeOf(ship)) === jumpDelay + 1) rider.jump();
    });
    const shipSpeeds = places.slice(1).map((place, index) => distance(place, places[index]) / rig.tick);
    // The tick of the jump may still be carried.
    const flight = path.slice(jumpDelay + 1).filter(({ isGrounded }) => !isGrounded);
    return [
      near('ticks held', heldTicks, rig.ticksIn(heldSeconds), 0),
      atMost('speed of the ship', Math.max(...shipSpeeds), 2 * speed + 0.02),
      atMost('final distance from the target', distance(rig.placeOf(ship), target()), POSITION_TOLERANCE),
      atMost('speed of the rider in the air', Math.max(...flight.map(({ velocity }) => velocity[0])), speed + 0.02),
    ];
  }

  test.each([0, 1])('for 36 ticks at 8 m/s gives no catching up to a rider who jumps %d ticks after', (jumpDelay) =>
    check(rejoins, { speed: 8, heldSeconds: 0.6, jumpDelay }),
  );
  test('rejoins them at no more than twice their speed, and flings nobody', () =>
    sweep(rejoins, grid({ speed: [2, 15], heldSeconds: [0.15, 0.6], jumpDelay: [0, 1, 2] }), {
      kinds: ['box', 'mesh'],
    }));
});
