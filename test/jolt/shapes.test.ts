import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../support/expect.js';
import { STANDING } from '../support/formulas.js';
import { about, IDENTITY, type Quaternion, rotate } from '../support/poses.js';
import { Random } from '../support/random.js';
import { add, addScaled, dot, normalize, scale, subtract, toVec, type Vec, X, Z } from '../support/vectors.js';
import { type Jolt, jolt, type Lab, openLab } from './lab.js';

/** Metres, along the surface's normal: Jolt's floats, some metres from the origin. */
const EXACT = 2e-5;
/** A cone here has 64 sides: 0.12% of a radius of up to 1.6 m. */
const TAPERED = 2e-3;
const RAYS = 300;
const RAY_LENGTH = 16;

type Maker = (lab: Lab) => Jolt.Shape;

const box: Maker = (lab) => lab.box([1, 0.5, 1.5]);
const sphere: Maker = () => new jolt.SphereShape(1.2);
const capsule: Maker = () => new jolt.CapsuleShape(1, 0.6);
const cylinder: Maker = () => new jolt.CylinderShape(1.3, 0.8, 0.05);
const taperedCapsule: Maker = (lab) => lab.build(new jolt.TaperedCapsuleShapeSettings(1, 0.3, 0.9));
const taperedCylinder: Maker = (lab) => lab.build(new jolt.TaperedCylinderShapeSettings(1, 1, 0.4, 0));

const hullOf =
  (points: readonly Vec[]): Maker =>
  (lab) => {
    const settings = new jolt.ConvexHullShapeSettings();
    for (const point of points) settings.mPoints.push_back(lab.vector(point));
    return lab.build(settings);
  };
const hull = hullOf(Array.from({ length: 30 }, (_, index) => add(new Random(index).vector(1.2), [0.5, 0.3, 0])));

const mesh: Maker = (lab) => {
  const random = new Random(7);
  const triangles = lab.own(new jolt.TriangleList());
  for (let index = 0; index < 12; index++) {
    const [first, second, third] = [0, 1, 2].map(() => lab.vector(random.vector(2)));
    triangles.push_back(lab.own(new jolt.Triangle(first, second, third)));
  }
  return lab.build(new jolt.MeshShapeSettings(triangles));
};

const heightField: Maker = (lab) => {
  const random = new Random(8);
  const settings = new jolt.HeightFieldShapeSettings();
  settings.mSampleCount = 7;
  settings.mOffset = lab.vector([-2, -0.5, -2.5]);
  settings.mScale = lab.vector([0.7, 1.5, 0.8]);
  for (let sample = 0; sample < 49; sample++) {
    const hole = jolt.HeightFieldShapeConstantValues.prototype.cNoCollisionValue;
    settings.mHeightSamples.push_back(sample === 24 ? hole : random.next());
  }
  return lab.build(settings);
};

const planeFacing =
  (normal: Vec): Maker =>
  (lab) =>
    new jolt.PlaneShape(lab.own(new jolt.Plane(lab.vector(normalize(normal)), 0.5)), undefined, 100);

const scaled =
  (inner: Maker, factors: Vec): Maker =>
  (lab) =>
    new jolt.ScaledShape(inner(lab), lab.vector(factors));
const offCenter =
  (inner: Maker): Maker =>
  (lab) =>
    new jolt.OffsetCenterOfMassShape(inner(lab), lab.vector([0.4, -0.7, 0.2]));

function compoundOf(children: readonly [Maker, Vec, Quaternion][], isMutable = false): Maker {
  return (lab) => {
    const settings = isMutable ? new jolt.MutableCompoundShapeSettings() : new jolt.StaticCompoundShapeSettings();
    for (const [child, position, rotation] of children) {
      const shape = child(lab);
      settings.AddShapeShape(lab.vector(position), lab.rotation(rotation), shape, 0);
    }
    return lab.build(settings);
  };
}

const SKEW = about([1, 2, 3], 1);
const QUARTER = about(X, Math.PI / 2);
const mixture: [Maker, Vec, Quaternion][] = [
  [box, [1, 0, 0], SKEW],
  [capsule, [-1, 1, 0], QUARTER],
  [offCenter(hull), [0, -1, 1], SKEW],
];
const squareMixture: [Maker, Vec, Quaternion][] = [
  [box, [1, 0, 0], QUARTER],
  [offCenter(hull), [-1, 1, 0], about(Z, Math.PI / 2)],
];

const SHAPES: [name: string, make: Maker, tolerance: number][] = [
  ['box', box, EXACT],
  ['sphere', sphere, EXACT],
  ['capsule', capsule, EXACT],
  ['cylinder', cylinder, EXACT],
  ['tapered capsule', taperedCapsule, TAPERED],
  ['tapered cylinder', taperedCylinder, TAPERED],
  ['cone', (lab) => lab.build(new jolt.TaperedCylinderShapeSettings(1, 0, 1.5, 0)), TAPERED],
  ['convex hull', hull, EXACT],
  [
    'flat hull',
    hullOf([
      [-2, 0, -2],
      [2, 0, -1],
      [2, 0, 2],
      [-1, 0, 2],
    ]),
    EXACT,
  ],
  ['mesh', mesh, EXACT],
  ['height field with a hole', heightField, EXACT],
  ['plane', planeFacing([1, 2, 3]), EXACT],
  ['plane facing down', planeFacing([0, -1, 0]), EXACT],
  ['static compound', compoundOf(mixture), EXACT],
  ['mutable compound', compoundOf([...mixture, [mesh, [0, 1, 0], SKEW]], true), EXACT],
  // Jolt turns a compound of one into this.
  ['rotated and translated', compoundOf([[hull, [1, -0.5, 0.3], SKEW]]), EXACT],
  ['offset centre of mass', offCenter(cylinder), EXACT],
  ['stretched box', scaled(box, [2, -1.5, 0.5]), EXACT],
  ['stretched cylinder', scaled(cylinder, [1.5, 0.4, -1.5]), EXACT],
  ['scaled sphere', scaled(sphere, [-1.5, 1.5, 1.5]), EXACT],
  ['mirrored hull', scaled(hull, [-1, 2, 0.7]), EXACT],
  ['mirrored mesh', scaled(mesh, [1.2, -0.6, 1]), EXACT],
  ['stretched height field', scaled(heightField, [1.3, 0.5, 0.9]), EXACT],
  ['stretched plane', scaled(planeFacing([1, 2, 3]), [2, 0.5, -1]), EXACT],
  ['upturned tapered capsule', scaled(taperedCapsule, [1.3, -1.3, 1.3]), TAPERED],
  ['upturned tapered cylinder', scaled(taperedCylinder, [1.6, -0.7, 1.6]), TAPERED],
  ['scaled compound', scaled(compoundOf(mixture), [0.8, 0.8, 0.8]), EXACT],
  ['stretched compound', scaled(compoundOf(squareMixture), [1.5, -0.6, 1]), EXACT],
  [
    'nested wrappers',
    offCenter(compoundOf([[scaled(compoundOf(squareMixture), [1, 0.5, 0.7]), X, SKEW], mixture[1]])),
    EXACT,
  ],
];

describe.each(['z', 'y'] as const)('with %s up', (up) => {
  test.each(SHAPES)("rays at a %s agree with Jolt's", async (name, make, tolerance) => {
    const lab = await openLab({ up });
    const random = new Random(name.length);
    const position = random.vector(3);
    lab.add(make(lab), { position, rotation: random.rotation() });
    lab.connect();
    let hits = 0;
    for (let index = 0; index < RAYS; index++) {
      const origin = addScaled(position, rotate(random.rotation(), X), RAY_LENGTH / 2);
      const direction = normalize(subtract(add(position, random.vector(1.5)), origin));
      const theirs = lab.castRay(origin, scale(direction, RAY_LENGTH));
      const ours = lab.world.raycast(origin, direction, { max_distance: RAY_LENGTH });
      expect(ours !== undefined, `a hit of ray ${index}`).toBe(theirs !== undefined);
      if (!theirs || !ours) continue;
      hits++;
      const slant = dot(toVec(ours.normal), direction);
      expectNear((theirs.fraction * RAY_LENGTH - ours.distance) * slant, 0, tolerance, `ray ${index}`);
    }
    expect(hits).toBeGreaterThan(RAYS / 4);
  });
});

test('rays pass an empty shape, alone or in a compound', async () => {
  const lab = await openLab();
  const empty: Maker = () => lab.build(new jolt.EmptyShapeSettings());
  lab.add(empty(lab));
  lab.add(
    compoundOf([
      [empty, [0, 0, 0], IDENTITY],
      [sphere, [0, 0, -3], IDENTITY],
    ])(lab),
  );
  lab.connect();
  expectNear(lab.world.raycast([0, 0, 5], [0, 0, -1])?.distance ?? 0, 6.8, EXACT);
  expectNear(10 * (lab.castRay([0, 0, 5], [0, 0, -10])?.fraction ?? 0), 6.8, EXACT);
});

test('a plane of the default size is solid: a character that starts sunk in it comes out on top', async () => {
  const lab = await openLab();
  lab.add(new jolt.PlaneShape(lab.own(new jolt.Plane(lab.vector(Z), 0))));
  lab.connect();
  const player = lab.world.add_character({ position: [900, -900, -0.5] });
  lab.run(30);
  expectPosition(player, [900, -900, STANDING], 30);
});
