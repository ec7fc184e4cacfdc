import { type CompoundChild, cos, rotation_about, type Shape, sin, type WorldOptions } from 'surefoot';
import { Random } from '../../support/random.js';
import { probe } from './probe.js';
import { box, type Scene, times, wander } from './scene.js';

function everyShape(random: Random): Shape[] {
  const points = (count: number) => times(count, () => random.vector(1.5));
  const child = (shape: Shape): CompoundChild => ({
    shape,
    position: random.vector(0.8),
    rotation: rotation_about(random.vector(1), 1),
  });
  const cluster: Shape = {
    type: 'compound',
    children: [child(box(1, 0.4, 0.3)), child({ type: 'sphere', radius: 1 })],
  };
  return [
    box(1.2, 0.8, 0.5),
    { type: 'sphere', radius: 1.1 },
    { type: 'capsule', radius: 0.6, half_height: 1 },
    { type: 'cylinder', radius: 1.3, half_height: 0.4 },
    { type: 'hull', points: points(14) },
    { type: 'hull', points: Float32Array.from(points(8).flat()) },
    { type: 'mesh', vertices: points(18).flat(), indices: [...times(18, (index) => index), 0, 0, 1] },
    { type: 'heightfield', columns: 4, spacing: 0.7, heights: times(16, () => random.next()) },
    { type: 'compound', children: [child(cluster), child({ type: 'hull', points: points(6) })] },
  ];
}

/** Hills with holes and every shape on them, still and moving, with a character dropped on each and queries all over. */
export function terrain(name: string, options: WorldOptions): Scene {
  const isYUp = options.up === 'y';
  const at = (x: number, y: number, height: number) => (isYUp ? [x, height, y] : [x, y, height]);
  return {
    name,
    options,
    ticks: 300,
    build(world, note) {
      const random = new Random(1);
      const heights = times(31 * 25, (sample) => 0.5 * sin(0.9 * (sample % 31)) * cos(sample / 40));
      const holes = times(120, (index) => 6 * index + (index % 5));
      const position = at(-15, -15, 0);
      world.add_body({ shape: { type: 'heightfield', heights, columns: 31, spacing: [1, 1.25], holes }, position });
      const spots = everyShape(random).flatMap((shape, index) => {
        const [x, y] = [6 * (index % 3) - 7, 6 * Math.floor(index / 3) - 7];
        const rotation = rotation_about(random.vector(1), random.next());
        world.add_body({ shape, position: at(x, y, 0.7), rotation, layers: 1 + (index % 3) });
        const sway = { offset: random.vector(1), axis: random.vector(1), angle: 0.8, period: 3 };
        world.add_body({ shape, position: at(x + 3, y + 3, 0.7), motion: { type: 'oscillate', ...sway } });
        return [at(x, y, 4), at(x + 3, y + 3, 4)];
      });
      world.add_body({ shape: { type: 'sphere', radius: 4 }, position: at(0, 0, 1), trigger: true });
      const characters = spots.map((spot, index) => world.add_character({ position: spot, layers: 1 + (index % 2) }));
      return (tick) => {
        wander(characters, tick);
        if (tick % 100 === 99) for (const [index, spot] of spots.entries()) characters[index].teleport(spot);
        note(probe(world, new Random(2, tick)));
      };
    },
  };
}
