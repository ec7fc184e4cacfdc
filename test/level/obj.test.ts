import fc from 'fast-check';
import { load_level, load_mesh } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { areaVector, cornersOf, example, expectNear, refusal, SQUARE } from './support.js';

const POINTS = 'v -2 0 2\nv 2 0 2\nv 2 0 -2\nv -2 0 -2\n';

test.each([
  ['v/vt/vn', `${POINTS}vt 0 0\nvn 0 1 0\nf 1/1/1 2//1 3/1 4/1/\n`],
  ['negative indices', `v 9 9 9\n${POINTS}f -4 -3/-1 -2 -1\nv 8 8 8\n`],
  ['a face ahead of its vertices', `f 1 2 3 4\n${POINTS}`],
  ['continued lines', `${POINTS}f 1 2 \\\n 3\\\n4`],
  ['weights, colours and exponents', 'v -2 0 2 1\nv 2. -0 +2 .5 .5 .5\nv 2e0 0.0 -0.2E+001\nv -2 0 -2\nf 1 2 3 4'],
  ['comments, tabs and capitals', `# from C:\\\n\t${POINTS.toUpperCase()}\n  f\t1  2 3 4 # the floor\n`],
  [
    'materials, lines and curves',
    `mtllib C:\\art\\\n${POINTS}usemtl a#b\ns off\nl 1 2\np 1\ncurv 0 1 1 2\ng\nf 1 2 3 4`,
  ],
])('%s give the same mesh', async (_, text) => {
  expect(await load_mesh(text)).toEqual(await load_mesh(SQUARE));
});

test.each([
  [{}, [1, -3, 2]],
  [{ world_up: 'y' }, [1, 2, 3]],
  [{ up: 'z' }, [1, 2, 3]],
  [{ up: 'z', world_up: 'y' }, [1, 3, -2]],
  [{ scale: 0.5 }, [0.5, -1.5, 1]],
] as const)('%j puts (1, 2, 3) at %j', async (options, point) => {
  expect(cornersOf(await load_mesh('v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3', options))[0][0]).toEqual(point);
});

describe('a concave face', () => {
  /** Triangles that all face the face's way, and add up to its area, lie within it. */
  async function expectCovered(outline: number[][], tilt: number, turn: number): Promise<void> {
    const place = ([x, y, z]: number[]): number[] => {
      const point = [x, y * Math.cos(tilt) - z * Math.sin(tilt), y * Math.sin(tilt) + z * Math.cos(tilt)];
      return point.map((_, axis) => point[(axis + turn) % 3]);
    };
    const lines = outline.map(([x, y]) => `v ${place([x, y, 50]).join(' ')}\n`);
    const mesh = await load_mesh(`${lines.join('')}f ${outline.map((_, at) => at + 1).join(' ')}`, { up: 'z' });
    const normal = place([0, 0, 1]);
    const areas = cornersOf(mesh).map((triangle) =>
      areaVector(triangle).reduce((sum, part, axis) => sum + part * normal[axis], 0),
    );
    const shoelace =
      outline.reduce(
        (sum, [x, y], at) => sum + (outline.at(at - 1)?.[0] ?? 0) * y - (outline.at(at - 1)?.[1] ?? 0) * x,
        0,
      ) / 2;
    expect(Math.min(...areas)).toBeGreaterThan(-1e-9);
    expectNear([areas.reduce((sum, area) => sum + area)], [shoelace], 7);
  }

  test('of up to 60 sides, in any plane, is covered exactly', async () => {
    const radii = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 4, maxLength: 60, size: 'max' });
    const property = fc.asyncProperty(radii, fc.nat(62), fc.nat(2), (lengths, tilt, turn) => {
      const step = (2 * Math.PI) / lengths.length;
      return expectCovered(
        lengths.map((length, at) => [length * Math.cos(at * step), length * Math.sin(at * step)]),
        tilt / 10,
        turn,
      );
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });

  test('keeps a hole that a slit joins to its edge', async () => {
    const xs = [0, 6, 6, 0, 0, 2, 2, 4, 4, 2];
    const ys = [0, 0, 6, 6, 0, 2, 4, 4, 2, 2];
    await expectCovered(
      xs.map((x, at) => [x, ys[at]]),
      0,
      0,
    );
  });
});

test.each([
  [{ include: ['Raft'] }, 6],
  [{ exclude: ['Raft'] }, 8],
  [{ include: ['*r*'], exclude: ['T*ce'] }, 4],
])('%j leaves %i triangles, and only their vertices', async (options, count) => {
  const { vertices, indices } = await load_mesh(example('yard.obj'), options);
  expect(indices.length / 3).toBe(count);
  expect(new Set(indices).size).toBe(vertices.length / 3);
});

test('the order of the names in `include` does not change the mesh', async () => {
  const text = example('yard.obj');
  expect(await load_mesh(text, { include: ['Raft', 'Yard', 'Ter*', 'Raft'] })).toEqual(await load_mesh(text));
});

test('a face has the name of its object and of each of its groups', async () => {
  const text = `${POINTS}o House\ng west wing\nf 1 2 3\ng roof\nf 1 3 4\nf 2 3 4\no Shed\nf 1 2 4`;
  const count = async (name: string) => (await load_mesh(text, { include: [name] })).indices.length / 3;
  expect(await Promise.all(['House', 'wing', 'west wing', 'roof', 'Shed'].map(count))).toEqual([3, 1, 1, 2, 1]);
  expect((await refusal(count('Hose'))).message).toContain("named 'Hose'. The mesh has 'House', ");
});

test.each([
  ['v 1,5 0 0', 'Decimals take a point'],
  ['v 1 nan 0', "'nan', which is not a finite number"],
  ['v 1 1e999 0', 'not a finite number'],
  ['v 0x10 0 0', 'not a finite number'],
  ['v 1 2', 'needs 3 coordinates'],
  ['f 1 2', 'needs 3 corners'],
  ['f 0 1 2', 'counts from 1'],
  ['f 1 2 5', 'vertex 5, but the file has 4'],
  ['f 1 2 -5', 'only 4 come before it'],
  ['f 1 2 3.5', "'3.5'"],
  ['v1 2 3', 'is not a statement'],
  ['surf 0 1 0 1 1 2 3 4', 'NURBS'],
  ['<<<<<<< \u001b[2J', "'<<<<<<< \\u{1b}[2J' is not a statement"],
])('%j is refused at its line', async (statement, reason) => {
  const error = await refusal(load_mesh(`${SQUARE}\r\n${statement}\nf 1 2 3`, { name: 'a.obj' }));
  expect(error).toMatchObject({ file: 'a.obj', line: 7, message: expect.stringContaining(reason) });
  expect(error.message).toMatch(/^a\.obj:7: /);
});

test("an exporter's own statements are passed over, with a note unless they are known to be harmless", async () => {
  const own = 't crease 2/1/0 1 2 5\nvw 0 0 0.5\nzbrush_id 7\ncall other.obj\n';
  const level = await load_level(own + SQUARE + own, { name: 'a.obj' });
  expect(level.world.hash()).toBe((await load_level(SQUARE)).world.hash());
  expect(level.notes).toEqual(["a.obj: Unknown statements are passed over: 'zbrush_id', 'call'."]);
});

test('a text with no faces is refused at its first unknown statement', async () => {
  const error = await refusal(load_mesh('# notes\nsolid cube\nendsolid'));
  expect(error).toMatchObject({ line: 2, message: expect.stringContaining("'solid cube' is not a statement") });
});

test('an object with the name of a collider replaces its namesake', async () => {
  const obj = `o Floor\n${SQUARE}o UCX_Floor_01\nf 1 2 3\n`;
  expect((await load_mesh(obj)).indices.length).toBe(3);
  expect((await load_mesh(obj, { exclude: ['UCX_*'] })).indices.length).toBe(6);
});
