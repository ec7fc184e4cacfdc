import { expect, test } from 'vitest';
import { expectNear } from '../support/expect.js';
import { Random } from '../support/random.js';
import { add, type Vec, ZERO } from '../support/vectors.js';
import { idOf, type Jolt, jolt, openLab, vecOf } from './lab.js';

const CELLS = 12;
const MOTIONS = ['static', 'kinematic', 'dynamic'] as const;

/** Each body keeps to its own cell, so that a ray down the cell meets it alone. */
const centerOf = (cell: number): Vec => [100 * cell, 0, 0];

test.each([1, 2, 3])(
  "whatever the game does to its bodies, each tick ends with Jolt's scene (seed %d)",
  async (seed) => {
    const lab = await openLab();
    const { bodies, world } = lab;
    lab.system.SetGravity(lab.vector(ZERO));
    const { get_body, get_jolt_body } = lab.connect();
    const random = new Random(seed);
    const cells: (Jolt.Body | undefined)[] = [];
    const shape = (): Jolt.Shape => new jolt.SphereShape(random.between(0.5, 2));
    const activation = (): number => random.pick([jolt.EActivation_Activate, jolt.EActivation_DontActivate]);
    const create = (cell: number, id?: number): void => {
      const fields = { mAllowDynamicOrKinematic: true };
      cells[cell] = lab.create(shape(), { position: centerOf(cell), motion: random.pick(MOTIONS), id, fields });
      if (random.chance(0.8)) bodies.AddBody(cells[cell].GetID(), activation());
    };
    const destroy = (body: Jolt.Body, cell: number): void => {
      if (body.IsInBroadPhase()) bodies.RemoveBody(body.GetID());
      bodies.DestroyBody(body.GetID());
      cells[cell] = undefined;
    };
    const changes: ((body: Jolt.Body, cell: number) => unknown)[] = [
      destroy,
      (body, cell) => {
        const id = idOf(body);
        destroy(body, cell);
        create(cell, id);
      },
      (body) => (body.IsInBroadPhase() ? bodies.RemoveBody(body.GetID()) : bodies.AddBody(body.GetID(), activation())),
      (body) => bodies.SetShape(body.GetID(), shape(), true, jolt.EActivation_DontActivate),
      (body, cell) => lab.teleport(body, add(centerOf(cell), random.vector(5))),
      (body) => body.IsInBroadPhase() && lab.setVelocity(body, random.vector(2), random.vector(2)),
      (body) => bodies.SetIsSensor(body.GetID(), !body.IsSensor()),
      (body) => {
        const type = random.pick([jolt.EMotionType_Static, jolt.EMotionType_Kinematic, jolt.EMotionType_Dynamic]);
        bodies.SetMotionType(body.GetID(), type, jolt.EActivation_DontActivate);
      },
      get_body,
    ];

    const history = [world.save()];
    for (let tick = 0; tick < 400; tick++) {
      for (let count = random.below(6); count > 0; count--) {
        const cell = random.below(CELLS);
        const body = cells[cell];
        if (body) random.pick(changes)(body, cell);
        else create(cell);
        if (random.chance(0.03)) {
          history.length = Math.max(1, history.length - random.below(8));
          world.restore(history[history.length - 1]);
        }
      }
      lab.run(1);
      history.push(world.save());

      const added = cells.filter((body) => body?.IsInBroadPhase()) as Jolt.Body[];
      expect(world.get_bodies().length, `bodies on tick ${tick}`).toBe(added.length);
      for (const body of added) {
        const above = add(vecOf(body.GetPosition()), [0, 0, 10]);
        const hit = world.raycast(above, [0, 0, -1], { triggers: true });
        expect(get_jolt_body(hit?.body)).toBe(body);
        expectNear(hit?.distance ?? 0, 10 - body.GetShape().GetInnerRadius(), undefined, `surface on tick ${tick}`);
        expect(world.raycast(above, [0, 0, -1]) === undefined).toBe(body.IsSensor());
      }
    }
  },
);
