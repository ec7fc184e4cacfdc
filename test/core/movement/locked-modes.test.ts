// A locked axis together with the modes and with towers. Every input here also pulls across the plane.
import type { Character } from 'surefoot';
import { describe, test } from 'vitest';
import { moving } from '../../support/fixtures.js';
import { HEAD_HEIGHT, STANDING } from '../../support/formulas.js';
import { addWater, CLIMB_SPEED, FLOATING_DEPTH, modesWere, SWIM_SPEED } from './modes.js';
import type { Rig } from './rig.js';
import { between, LEVEL } from './scenery.js';
import { atMost, type Fault, grid, near, SHEER, sweep } from './sweep.js';

const LOCKED = { lock_axis: 'y' } as const;
const BOXES = { kinds: ['box'] } as const;
const ACROSS = grid({ across: [0, 0.6] });

function keepY(rig: Rig, characters: Character[], seconds: number): Fault {
  const ys = characters.map((character) => rig.placeOf(character)[1]);
  let stray = 0;
  rig.run(seconds, () => {
    stray = Math.max(stray, ...characters.map((one, index) => Math.abs(rig.placeOf(one)[1] - ys[index])));
  });
  return atMost('change of Y', stray, rig.setting.vessel === 'land' ? 0 : 3e-6);
}

function speedOver(rig: Rig, character: Character, axis: number, seconds: number): number {
  const before = rig.placeOf(character)[axis];
  rig.run(seconds);
  return (rig.placeOf(character)[axis] - before) / seconds;
}

describe('with its Y locked, a character', () => {
  test('swims along a current that runs across the plane, floats, and climbs out', () =>
    sweep(
      (rig, { across }) => {
        addWater(rig, [-9, -9, -6], [9, 9, 0], { water: { flow: [0.5, 10 * across, 0] } });
        rig.addBlock(between([9, -9, -6], [60, 9, 0.2]));
        const swimmer = rig.addCharacter([0, 1, -1], LOCKED);
        swimmer.set_move(0.8, across);
        return [
          keepY(rig, [swimmer], 2),
          near('speed', speedOver(rig, swimmer, 0, 0.5), 0.8 * SWIM_SPEED + 0.5, 0.01),
          near('depth', rig.placeOf(swimmer)[2], -FLOATING_DEPTH, 0.02),
          keepY(rig, [swimmer], 4),
          modesWere(rig, 'swim', 'climb', 'walk'),
        ];
      },
      ACROSS,
      SHEER,
    ));

  test('has no velocity across the plane in water that moves across it, afloat or wading', () =>
    sweep(
      (rig, { bottom }) => {
        addWater(rig, [-9, -99, -6], [9, 99, 0], { motion: moving([0, 3, 0]) });
        rig.addBlock(between([-9, -9, -7], [9, 9, bottom]));
        const swimmer = rig.addCharacter([0, 1, bottom + STANDING + 0.05], LOCKED);
        rig.run(1);
        return [modesWere(rig, 'swim'), near('velocity', swimmer.get_velocity().y, 0, 1e-3)];
      },
      grid({ bottom: [-6, -STANDING - 0.3] }),
      { ...BOXES, vessels: ['land'] },
    ));

  test('climbs a pole that stands beside the plane, and gets onto its top', () =>
    sweep(
      (rig, { aside }) => {
        rig.addGround(LEVEL);
        rig.addBody({
          shape: { type: 'cylinder', radius: 2, half_height: 3 },
          position: [3, aside, 0],
          climbable: true,
        });
        const climber = rig.addStanding(0, 0, LOCKED);
        climber.set_move(1, 0);
        const faults = [keepY(rig, [climber], 0.6), near('speed', speedOver(rig, climber, 2, 0.5), CLIMB_SPEED, 0.01)];
        faults.push(keepY(rig, [climber], 1.4));
        return [...faults, modesWere(rig, 'climb', 'walk'), near('z', rig.placeOf(climber)[2], 3 + STANDING, 1e-3)];
      },
      grid({ aside: [0, 0.5, -1.2] }),
      BOXES,
    ));

  test('climbs a ladder in the backdrop, by input across the plane', () =>
    sweep(
      (rig, { along }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([-9, 0.4, 0], [9, 1, 5]), { climbable: true });
        const walker = rig.addStanding(0, 0, LOCKED);
        walker.set_move(along, 0.8);
        return [
          keepY(rig, [walker], 0.5),
          modesWere(rig, 'climb'),
          near('speed', speedOver(rig, walker, 2, 0.5), Math.hypot(along, 0.8) * CLIMB_SPEED, 1e-3),
        ];
      },
      grid({ along: [0, 0.6] }),
      SHEER,
    ));

  test('flies, and is moved by the game, over a ball that stands beside the plane', () =>
    sweep(
      (rig, { mode }) => {
        rig.addBody({ shape: { type: 'sphere', radius: 2 }, position: [4, 1, -2.7] });
        const flyer = rig.addCharacter([0, 0, 0], { ...LOCKED, fly_speed: 5 });
        flyer.set_mode(mode);
        flyer.set_move(0.8, 0.6);
        if (mode === 'custom') flyer.set_velocity(rig.toWorldAxes([4, 3, 0]));
        const fault = keepY(rig, [flyer], 3);
        return [
          fault,
          atMost('way left to the far side', 6 - rig.placeOf(flyer)[0], 0),
          atMost('overlaps', rig.count('overlap'), 0),
        ];
      },
      grid({ mode: ['fly', 'custom'] as const }),
      BOXES,
    ));

  test('goes where a seat takes it, and keeps to the plane in which it gets off', () =>
    sweep(
      (rig) => {
        rig.addGround(LEVEL);
        const motion = { type: 'velocity', linear: [1, 2, 0] } as const;
        const seat = rig.addBody({ shape: { type: 'sphere', radius: 0.1 }, position: [0, 0, 1], motion, layers: 0 });
        const sitter = rig.addStanding(0, 0, LOCKED);
        sitter.attach(seat, [0, 0, 2]);
        rig.run(1);
        sitter.detach();
        return [near('y', rig.placeOf(sitter)[1], 2, 1e-4), keepY(rig, [sitter], 1)];
      },
      [{}],
      BOXES,
    ));

  test('rides in a tower that walks and jumps in the plane', () =>
    sweep(
      (rig, { across }) => {
        rig.addGround(LEVEL);
        const tower = [0, 1, 2].map((level) =>
          rig.addCharacter([0, 0.1 * level * across, STANDING + level * (HEAD_HEIGHT + 0.01)], {
            ...LOCKED,
            standable: true,
          }),
        );
        rig.run(0.5);
        tower[0].set_move(0.8, across);
        tower[0].jump();
        return [
          keepY(rig, tower, 2),
          ...tower.map((one) => near(`x of ${one.id}`, rig.placeOf(one)[0], rig.placeOf(tower[0])[0], 1e-4)),
          near('z of the top', rig.placeOf(tower[2])[2], STANDING + 2 * HEAD_HEIGHT, 0.01),
        ];
      },
      ACROSS,
      BOXES,
    ));

  test('drops off a head that leaves the plane, and carries a rider who is free', () =>
    sweep(
      (rig, { isRiderLocked }) => {
        rig.addGround(LEVEL);
        const bearer = rig.addStanding(0, 0, { standable: true, lock_axis: isRiderLocked ? null : 'y' });
        const rider = rig.addCharacter([0, 0, STANDING + HEAD_HEIGHT], { lock_axis: isRiderLocked ? 'y' : null });
        rig.step();
        bearer.set_move(0.3, 0.4);
        return [
          keepY(rig, [bearer, rider].slice(Number(isRiderLocked)), 3),
          near('z', rig.placeOf(rider)[2], STANDING + (isRiderLocked ? 0 : HEAD_HEIGHT), 1e-3),
          atMost('overlaps', rig.count('overlap'), 0),
        ];
      },
      grid({ isRiderLocked: [true, false] }),
      BOXES,
    ));
});
