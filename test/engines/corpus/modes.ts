import { box, type Scene, STANDING, slab, wander } from './scene.js';

/** A flyer, a character that the game moves, and a seat on a swinging arm that a post is in the way of. */
export const modes: Scene = {
  name: 'modes',
  options: { tick_rate: 40 },
  ticks: 160,
  build(world) {
    world.add_body(slab(60));
    world.add_body({ shape: box(0.3, 0.3, 4), position: [20, 3, 4] });
    const motion = { type: 'oscillate', axis: [0.2, 0, 1], angle: 2, period: 5 } as const;
    const arm = world.add_body({ shape: box(3, 0.2, 0.2), position: [20, 0, 5], motion, transfer: 0.7 });
    const [flyer, puppet, sitter] = [0, 8, 16].map((x) => world.add_character({ position: [x, -5, STANDING] }));
    const slow = world.add_character({ position: [-8, -5, STANDING], fly_speed: 2.5 });
    // Its ground and its frame move in different ways.
    world.add_body({ ...slab(5, -30, 0, 1), surface_velocity: [0, 0.3, 0] });
    const rider = world.add_character({ position: [-30, 0, STANDING + 1] });
    rider.set_reference_frame(
      world.add_body({ shape: box(1, 1, 1), position: [0, 0, -9], motion: { type: 'velocity', linear: [0.2, 0, 0] } }),
    );
    return (tick) => {
      wander([flyer, slow, sitter], tick);
      const base = (['world', 'ground', 'frame'] as const)[tick / 30 - 1];
      if (base) rider.set_velocity([1, 0, 2], { relative_to: base });
      if (tick === 5) for (const character of [flyer, slow]) character.set_mode('fly');
      if (tick % 30 === 5) flyer.set_rise(tick % 60 === 5 ? 0.6 : -1);
      if (tick === 20) world.set_inputs({ ids: [slow.id], rises: [0.4] });
      if (tick === 10) puppet.set_mode('custom');
      if (tick % 25 === 10) puppet.set_velocity([1.5, 0.3, tick < 50 ? 1 : -2]);
      if (tick === 3 || tick === 130) sitter.attach(arm, [3, 0, 0.5]);
      if (tick === 110) sitter.detach();
      if (tick === 140) for (const character of [flyer, puppet, sitter]) character.set_mode('walk');
    };
  },
};

/** Two who climb a ladder, fall into a current beyond it, and climb out on the far side, all on a deck that rolls. */
export const baths: Scene = {
  name: 'baths',
  options: { tick_rate: 25 },
  ticks: 220,
  build(world) {
    const parent = world.add_body({
      ...slab(30),
      motion: { type: 'oscillate', axis: [1, 0, 0], angle: 0.02, period: 4 },
    });
    world.add_body({ shape: box(0.5, 9, 1.5), position: [0, 0, 1.75], parent, climbable: true });
    world.add_body({
      shape: box(3, 9, 1.3),
      position: [3.5, 0, 1.55],
      parent,
      water: { drag: 2.5, flow: [0, 0.4, 0] },
    });
    world.add_body({ shape: box(9, 9, 1.4), position: [15.5, 0, 1.65], parent });
    const bathers = [{}, { swim_speed: 3, climb_speed: 3.5 }].map((speeds, index) =>
      world.add_character({ position: [-2, -3 * index, STANDING + 0.1], ...speeds }),
    );
    return (tick) => {
      for (const bather of bathers) {
        if (tick === 0) bather.set_move(1, 0);
        if (tick === 20 || tick === 100) bather.jump();
      }
    };
  },
};
