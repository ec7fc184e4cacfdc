import type { Character, CharacterSettings } from 'surefoot';
import { describe, test } from 'vitest';
import { range } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { Random } from '../../support/random.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_HOVER, MAX_OVERLAP } from '../../support/tolerances.js';
import { add, distance, heading, scale, subtract, type Vec } from '../../support/vectors.js';
import type { Rig } from './rig.js';
import { between, LEVEL } from './scenery.js';
import { atMost, check, EVERY_VESSEL, grid, sweep } from './sweep.js';

/** Steers straight for a goal, slowing only so as not to pass it. Returns the metres left. */
function steer(rig: Rig, character: Character, goal: Vec): number {
  const [x, y] = scale(subtract(goal, rig.placeOf(character)), 1 / (WALK_SPEED * rig.tick));
  const strides = Math.hypot(x, y);
  character.set_move(x / Math.max(strides, 1), y / Math.max(strides, 1));
  return strides * WALK_SPEED * rig.tick;
}

describe('a door', () => {
  const STARTS = {
    staggered: [
      [-2, 1],
      [-2.7, -1],
    ],
    abreast: [
      [-2, 1],
      [-2, -1],
    ],
    five: [
      [-2, 1],
      [-2.1, -1],
      [-2.6, 0.1],
      [-1.2, 2],
      [-1.3, -2.2],
    ],
  };
  type Queue = { width: number; starts: keyof typeof STARTS };

  function letsThrough(rig: Rig, { width, starts }: Queue) {
    rig.addGround(LEVEL);
    rig.addBlock(between([-0.1, width / 2, 0], [0.1, 10, 3]));
    rig.addBlock(between([-0.1, -10, 0], [0.1, -width / 2, 3]));
    const crowd = STARTS[starts].map(([x, y]) => rig.addStanding(x, y));
    const countLeft = () => crowd.filter((walker) => rig.placeOf(walker)[0] < 1).length;
    rig.run(10, () => {
      // Each aims through the door, at a point a metre behind it, and then walks on.
      for (const walker of crowd) steer(rig, walker, [rig.placeOf(walker)[0] < 0 ? 1 : 25, 0, 0]);
      return countLeft() === 0;
    });
    return [atMost('not through after 10 s:', countLeft(), 0), atMost('overlaps', rig.count('overlap'), 0)];
  }

  function letsBothWaysThrough(rig: Rig, { width, count }: { width: number; count: number }) {
    rig.addGround(LEVEL);
    rig.addBlock(between([-0.1, width / 2, 0], [0.1, 10, 3]));
    rig.addBlock(between([-0.1, -10, 0], [0.1, -width / 2, 3]));
    const random = new Random(count);
    const crowd = range(count).map((index) => {
      const [way, place] = [index % 2 ? -1 : 1, index >> 1];
      const [x, y] = [3 + 1.2 * Math.floor(place / 3), 1.2 * ((place % 3) - 1)];
      return { way, walker: rig.addStanding(-way * (x + random.between(0, 0.3)), y + random.between(0, 0.3)) };
    });
    const countLeft = () => crowd.filter(({ way, walker }) => way * rig.placeOf(walker)[0] < 3).length;
    rig.run(15, () => {
      for (const { way, walker } of crowd)
        steer(rig, walker, [way * (way * rig.placeOf(walker)[0] < 0 ? 1 : 25), 0, 0]);
      return countLeft() === 0;
    });
    return [atMost('not through after 15 s:', countLeft(), 0), atMost('overlaps', rig.count('overlap'), 0)];
  }

  test('of 2 m lets two through from each side', () => check(letsBothWaysThrough, { width: 2, count: 4 }));
  test('with room for two abreast lets crowds through both ways', () =>
    sweep(letsBothWaysThrough, grid({ width: [1.7, 2, 3], count: [3, 4, 12] }), { kinds: ['box'] }));
  test('of 1 m lets two through who steer for it', () => check(letsThrough, { width: 1, starts: 'staggered' }));
  test('of any width lets all through', () =>
    sweep(letsThrough, grid<Queue>({ starts: ['staggered', 'abreast', 'five'], width: [0.85, 1, 1.3, 1.55] }), {
      kinds: ['box', 'mesh'],
    }));
  test('lets all through on every shape and vessel', () =>
    sweep(letsThrough, [{ width: 1.1, starts: 'abreast' }], EVERY_VESSEL));
});

describe('a throng', () => {
  /** Five abreast, a metre apart, from `x` backwards. */
  function addThrong(rig: Rig, count: number, x: number, settings: CharacterSettings = {}): Character[] {
    const random = new Random(count);
    const stray = () => random.between(-0.09, 0.09);
    return range(count).map((index) =>
      rig.addStanding(x - Math.floor(index / 5) + stray(), (index % 5) - 2 + stray(), settings),
    );
  }

  /** The greatest speed of any of them since the last call, which was one tick ago. */
  function speedometer(rig: Rig, crowd: Character[]): () => number {
    let places = crowd.map((walker) => rig.placeOf(walker));
    return () => {
      const earlier = places;
      places = crowd.map((walker) => rig.placeOf(walker));
      return Math.max(...places.map((place, index) => distance(place, earlier[index]))) / rig.tick;
    };
  }

  function filesThrough(rig: Rig, { count, acceleration }: { count: number; acceleration: number }) {
    rig.addGround(LEVEL);
    rig.addBlock(between([-0.1, 0.5, 0], [0.1, 10, 3]));
    rig.addBlock(between([-0.1, -10, 0], [0.1, -0.5, 3]));
    const crowd = addThrong(rig, count, -1.5, { acceleration });
    rig.step();
    const readSpeed = speedometer(rig, crowd);
    let [countLeft, fastest] = [count, 0];
    rig.run(1.5 * count, () => {
      fastest = Math.max(fastest, readSpeed());
      for (const [index, walker] of crowd.entries())
        steer(rig, walker, rig.placeOf(walker)[0] < 0 ? [1, 0, 0] : [25 - index / 2, 0, 0]);
      countLeft = crowd.filter((walker) => rig.placeOf(walker)[0] < 1).length;
      return countLeft === 0;
    });
    return [
      atMost('not through, at 1.5 s each:', countLeft, 0),
      atMost('speed', fastest, 1.01 * WALK_SPEED),
      atMost('overlaps', rig.count('overlap'), 0),
    ];
  }

  test('files through a door of 1 m, no faster than it walks', () =>
    sweep(filesThrough, grid({ acceleration: [Infinity, 20], count: [10, 20] }), { kinds: ['box'] }));

  function standsStill(rig: Rig, { at }: { at: 'a dead end' | 'one who stands' }) {
    rig.addGround(LEVEL);
    const bystander = rig.addStanding(at === 'a dead end' ? 5 : 0, 0);
    if (at === 'a dead end') {
      rig.addBlock(between([0, -3, 0], [1, 3, 3]));
      for (const y of [2.5, -3.5]) rig.addBlock(between([-9, y, 0], [0, y + 1, 3]));
    }
    const crowd = addThrong(rig, 12, -1.5);
    const press = () => {
      for (const walker of crowd) steer(rig, walker, [0, 0, 0]);
    };
    rig.step();
    const spot = rig.placeOf(bystander);
    rig.run(7, press);
    const readSpeed = speedometer(rig, crowd);
    let fastest = 0;
    rig.run(0.5, () => {
      press();
      fastest = Math.max(fastest, readSpeed());
    });
    return [
      atMost('speed after 7 s', fastest, 0.02),
      atMost('the bystander moved', distance(rig.placeOf(bystander), spot), 0.001),
    ];
  }

  test('that has nowhere to go comes to rest, and moves no bystander', () =>
    sweep(standsStill, [{ at: 'a dead end' }, { at: 'one who stands' }], { kinds: ['box'] }));
});

describe('a corridor for one', () => {
  function standOff(rig: Rig, { offset }: { offset: number }) {
    rig.addGround(LEVEL);
    for (const y of [0.5, -1.5]) rig.addBlock(between([-9, y, 0], [9, y + 1, 3]));
    const pair = [-1, 1].map((side) => rig.addStanding(side, side * offset));
    rig.run(3, () => {
      for (const [index, side] of [1, -1].entries()) pair[index].set_move(side, 0);
    });
    return pair.map((walker) => atMost('distance from the middle', Math.abs(rig.placeOf(walker)[0]), RADIUS + 0.01));
  }

  test('stops two who meet head on, and neither is driven back', () =>
    sweep(standOff, grid({ offset: [0, 0.05] }), { kinds: ['box'] }));
});

describe('crossing a circle', () => {
  /** `scatter` is the most that a start is off the circle, in metres. */
  function allArrive(rig: Rig, { count, radius, scatter }: { count: number; radius: number; scatter: number }) {
    rig.addGround(LEVEL);
    const random = new Random(count);
    const walkers = range(count).map((index) => {
      const spot = scale(heading((2 * Math.PI * index) / count), radius);
      const [x, y] = add(spot, scale(heading(random.between(0, 2 * Math.PI)), random.between(0, scatter)));
      return { character: rig.addStanding(x, y), goal: scale(spot, -1) };
    });
    let countLeft = count;
    rig.run(15, () => {
      countLeft = walkers.filter(({ character, goal }) => steer(rig, character, goal) > 0.1).length;
      return countLeft === 0;
    });
    return [atMost('not there after 15 s:', countLeft, 0), atMost('overlaps', rig.count('overlap'), 0)];
  }

  test.each([3, 4, 8])('of radius 10, all of %d arrive', (count) =>
    check(allArrive, { count, radius: 10, scatter: 0.1 }),
  );
  // Those who have arrived stand firm, so there must be room to pass between them: 1 m for twelve at this radius.
  test('all arrive, however many and however evenly placed', () =>
    sweep(allArrive, grid({ scatter: [0.01, 0.1], count: [3, 4, 6, 12], radius: [3.5] }), { kinds: ['box'] }));
  test('all arrive on every shape', () => sweep(allArrive, [{ count: 5, radius: 3, scatter: 0.05 }]));
});

describe('a pile', () => {
  function parts(rig: Rig, { count, scatter }: { count: number; scatter: number }) {
    rig.addGround(LEVEL);
    const random = new Random(count);
    const crowd = range(count).map(() =>
      rig.addStanding(random.between(-scatter, scatter), random.between(-scatter, scatter)),
    );
    let places: Vec[] = [];
    let [farthest, highest, tangled] = [0, 0, count];
    const look = () => {
      places = crowd.map((character) => rig.placeOf(character));
      farthest = Math.max(farthest, ...places.map(([x, y]) => Math.hypot(x, y)));
      highest = Math.max(highest, ...places.map(([, , z]) => Math.abs(z - STANDING)));
      const isTangled = (place: Vec) =>
        places.some((other) => other !== place && distance(place, other) < 2 * RADIUS - MAX_OVERLAP);
      tangled = places.filter(isTangled).length;
    };
    for (let looks = 0; looks < 20 && tangled > 0; looks++) {
      rig.run(0.25);
      look();
    }
    const [parted, tangledInTime] = [places, tangled];
    rig.run(0.1);
    look();
    const coasted = Math.max(...places.map((place, index) => distance(place, parted[index])));
    // The radius of a disc with the area of them all. Flung is over twice as far, off the floor, or coasting once free.
    const packed = RADIUS * Math.sqrt(count);
    return [
      atMost('still overlapping after 5 s:', tangledInTime, 0),
      atMost('distance from the spot', farthest, 2 * packed + scatter),
      atMost('height off the floor', highest, MAX_HOVER),
      tangledInTime === 0 ? atMost('distance coasted', coasted, 0.01) : undefined,
    ];
  }

  /** The first shoves line them up along the walls, in rows that are too long for the room. */
  function partsInCorner(rig: Rig, { count, width }: { count: number; width: number }) {
    rig.addGround(LEVEL);
    for (const low of [-1, width]) {
      rig.addBlock(between([low, -1, 0], [low + 1, width + 1, 3]));
      rig.addBlock(between([-1, low, 0], [width + 1, low + 1, 3]));
    }
    for (const _ of range(count)) rig.addStanding(0.6, 0.6);
    rig.run(2);
    return [atMost('overlaps after 2 s:', rig.step().filter(({ type }) => type === 'overlap').length, 0)];
  }

  test('of 16 in the corner of a room parts', () => check(partsInCorner, { count: 16, width: 5 }));
  test('in a corner parts if there is room for all', () =>
    sweep(partsInCorner, grid({ count: [24, 40], width: [7, 8] }), { kinds: ['box', 'mesh'] }));
  test('of 1,000 on one spot parts within 5 s, and flings nobody', () => check(parts, { count: 1000, scatter: 0 }));
  test('of 300 that do not block each other stays put', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const crowd = range(300).map(() => rig.addStanding(0, 0, { layers: 2, mask: 1 }));
      rig.run(0.5);
      const farthest = Math.max(...crowd.map((character) => distance(rig.placeOf(character), [0, 0, STANDING])));
      return [atMost('distance from the spot', farthest, MAX_HOVER)];
    }, {}));
  test('of a few parts on every shape', () => sweep(parts, grid({ count: [2, 7, 25], scatter: [0, 0.2] })));
  test('of 300 parts on land and on a ship', () => sweep(parts, [{ count: 300, scatter: 0.01 }], { kinds: ['box'] }));
});
