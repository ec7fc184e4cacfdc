import type { Contender } from './contender.js';
import { LEAD_IN_TICKS, type Scene, type Triple } from './scene.js';
import { type Frame, INPUT_STRIDE, POSE_STRIDE } from './tape.js';

/** Metres. For scenes that name no height: none of them has ground anywhere near this low. */
const FALLEN_HEIGHT = -3;
/** Ticks in the air that make a jump, which lasts about 36. A skip over a bump is shorter. */
const JUMP_AIR_TICKS = 10;

/** What a contender's characters did after the lead-in, judged from positions and ground states alone. */
export interface Outcome {
  fallen: number;
  /** Which those are. */
  fallenWalkers: number[];
  /** Of all character-ticks, from 0 to 1. */
  groundedShare: number;
  /** Horizontal metres covered by the average character, relative to its deck if it has one. */
  metresWalked: number;
  jumps: number;
  finalPositions: Triple[];
}

function inDeckSpace(point: Triple, poses: Float64Array, deck: number): Triple {
  const [originX, originY, originZ, qx, qy, qz, qw] = poses.subarray(deck * POSE_STRIDE, (deck + 1) * POSE_STRIDE);
  const [x, y, z] = [point[0] - originX, point[1] - originY, point[2] - originZ];
  // Rotates by the conjugate of the deck's quaternion.
  const scale = 2 * qw * qw - 1;
  const along = 2 * (qx * x + qy * y + qz * z);
  return [
    scale * x + along * qx - 2 * qw * (qy * z - qz * y),
    scale * y + along * qy - 2 * qw * (qz * x - qx * z),
    scale * z + along * qz - 2 * qw * (qx * y - qy * x),
  ];
}

/** Plays the whole tape, untimed, and watches every character on every tick. */
export async function observe(contender: Contender, scene: Scene, tape: readonly Frame[]): Promise<Outcome> {
  const simulation = await contender.build(scene);
  const tracks = scene.walkers.map(({ start, deck }) => ({
    deck,
    place: start,
    airTicks: 0,
    jumped: false,
    fell: false,
  }));
  let groundedTicks = 0;
  let metres = 0;
  let jumps = 0;
  for (const [tick, frame] of tape.entries()) {
    simulation.step(frame);
    for (const [walker, track] of tracks.entries()) {
      const position = simulation.positionOf(walker);
      const place = track.deck === undefined ? position : inDeckSpace(position, frame.poses, track.deck);
      track.fell ||= position[2] < (scene.fallenHeight ?? FALLEN_HEIGHT) || !position.every(Number.isFinite);
      track.airTicks = simulation.isGrounded(walker) ? 0 : track.airTicks + 1;
      // A drop from a ledge, or a slide down a stair's edge, is no jump.
      if (track.airTicks === 1) track.jumped = frame.inputs[walker * INPUT_STRIDE + 2] !== 0;
      if (tick >= LEAD_IN_TICKS) {
        metres += Math.hypot(place[0] - track.place[0], place[1] - track.place[1]);
        if (track.airTicks === 0) groundedTicks++;
        if (track.jumped && track.airTicks === JUMP_AIR_TICKS) jumps++;
      }
      track.place = place;
    }
  }
  const finalPositions = tracks.map((_, walker) => simulation.positionOf(walker));
  simulation.dispose();
  const fallenWalkers = tracks.flatMap((track, walker) => (track.fell ? [walker] : []));
  return {
    fallen: fallenWalkers.length,
    fallenWalkers,
    groundedShare: groundedTicks / (tracks.length * scene.timedTicks),
    metresWalked: metres / tracks.length,
    jumps,
    finalPositions,
  };
}
