import { type BodyOptions, cos, rotation_about, type Shape, sin } from 'surefoot';
import { box, type Scene, slab, times, wander } from './scene.js';

/** The inside of a drum about the Z axis. */
function ring(radius: number, sides: number): Shape {
  const vertices = times(sides, (side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [-20, 20].flatMap((z) => [radius * cos(angle), radius * sin(angle), z]);
  });
  const indices = times(sides, (side) => [0, 1, 2, 2, 1, 3].map((corner) => (2 * side + corner) % (2 * sides)));
  return { type: 'mesh', vertices: vertices.flat(), indices: indices.flat() };
}

/** Crews of a tumbling ship, a planet and a ring, who change frames and lose them. */
export const frames: Scene = {
  name: 'frames',
  options: { tick_rate: 144 },
  ticks: 500,
  build(world) {
    const turning = (y: number, angular: number[]): Omit<BodyOptions, 'shape'> => ({
      position: [0, y, 0],
      motion: { type: 'velocity', linear: [40, 0, 3], angular },
    });
    const rotation = rotation_about([1, 0, 0], 0.3);
    const ship = world.add_body({ shape: box(12, 12, 0.25), rotation, ...turning(0, [0.9, 0.2, 0.4]), transfer: 0.6 });
    const globe: Shape = { type: 'sphere', radius: 4 };
    const planet = world.add_body({ shape: globe, ...turning(60, [0, 0.5, 0.2]), up_field: 'radial' });
    const drum = world.add_body({ shape: ring(8, 24), ...turning(120, [0, 0, 0.6]), up_field: 'axial' });
    world.add_body({ ...slab(2, 3, 0, 0.5), parent: ship, motion: { type: 'velocity', angular: [0, 0, 2] } });
    const crew = [ship, planet, drum].flatMap((frame, index) =>
      times(4, (member) => {
        const character = world.add_character({ position: [1.5 * member - 1, 60 * index + 1, frame === ship ? 3 : 6] });
        character.set_reference_frame(frame, true);
        return character;
      }),
    );
    return (tick) => {
      wander(crew, tick);
      if (tick === 200) crew[0].set_reference_frame_gravity(false);
      if (tick === 250) crew[1].clear_reference_frame();
      if (tick === 300) crew[4].set_reference_frame(ship);
      if (tick === 350) ship.teleport([0, -50, 9], rotation_about([0, 1, 0], Math.PI));
      if (tick === 420) drum.configure({ up_field: null });
      if (tick === 450) planet.remove();
    };
  },
};
