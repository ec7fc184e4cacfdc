// A busy scene that uses every part of the adapter. All that happens in it follows from the world's tick.
import { Random } from '../support/random.js';
import { ZERO } from '../support/vectors.js';
import { type Jolt, joltPoseOf, type Lab, vecOf } from './lab.js';

const PLAYERS = 4;
const LIFT: [number, number, number] = [1.5, 1.5, 0.1];

export class Yard {
  readonly crates: Jolt.Body[];
  private readonly lab: Lab;
  private readonly disc: Jolt.Body;
  private readonly lift: Jolt.Body;
  private readonly post: Jolt.Body;

  constructor(lab: Lab) {
    this.lab = lab;
    lab.deck(200);
    this.disc = lab.deck(2, { motion: 'kinematic', position: [4, 0, 0.2] });
    this.lift = lab.add(lab.box(LIFT), { motion: 'kinematic' });
    this.post = lab.add(lab.build(new lab.jolt.TaperedCapsuleShapeSettings(0.5, 0.2, 0.4)), { position: [0, -5, 0] });
    lab.add(lab.box([1, 1, 1]), { position: [0, 2, 1], fields: { mIsSensor: true } });
    this.crates = Array.from({ length: 8 }, (_, index) =>
      lab.add(lab.box([0.5, 0.5, index % 2 ? 0.5 : 0.12]), {
        motion: 'dynamic',
        mass: 15,
        position: [1.5 * (index % 4) - 2.5, index < 4 ? 1.2 : -1.2, 0.8],
      }),
    );
    lab.setVelocity(this.disc, ZERO, [0, 0, 1]);
  }

  connect(): void {
    const { lab } = this;
    const { drive } = lab.connect({ proxy_id: ({ id }) => 100 + id });
    const platform = lab.world.add_body({
      shape: { type: 'box', half_extents: LIFT },
      position: [-5, 0, 0.2],
      motion: { type: 'oscillate', offset: [1, 0, 0.1], period: 3 },
    });
    drive(platform, this.lift);
  }

  /** Gives the tick's input, and runs it. Players come, die and go, and a static post jumps about. */
  step(): unknown[] {
    const { world, connection } = this.lab;
    const { tick } = world;
    for (let id = 1; id <= PLAYERS; id++) {
      const random = new Random(Math.floor(tick / 12), id);
      const player = world.get_character(id) ?? world.add_character({ id, position: [id - 2.5, 0, 2] });
      const { x, y } = player.get_position();
      player.set_move(random.between(-1, 1) - x / 6, random.between(-1, 1) - y / 6);
      player.set_crouch(random.chance(0.2));
      if (random.chance(0.15)) player.jump();
      if (tick % 50 === id) player.set_reference_frame(this.disc);
      if (tick % 50 === 5 + id) player.clear_reference_frame();
      if (tick % 97 === 20 * id) player.set_health(0);
      if (tick % 97 === 20 * id + 3) player.revive([0, 0, 3]);
      if (tick % 131 === 30 * id) player.remove();
    }
    if (tick % 40 === 39) this.lab.teleport(this.post, [tick % 7, -5, 0]);
    return connection.jolt_update();
  }

  /** All that can be seen of both engines. */
  observe(): unknown {
    const { world, system } = this.lab;
    const bodies = [this.lift, this.post, ...this.crates];
    return [
      world.hash(),
      system.GetNumBodies(),
      bodies.map((body) => [joltPoseOf(body), vecOf(body.GetLinearVelocity())]),
    ];
  }
}
