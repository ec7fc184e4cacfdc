import type { Contender } from './contender.js';
import { forEachOverlap } from './overlaps.js';
import { LEAD_IN_TICKS, type Scene, type Triple } from './scene.js';
import { type Frame, INPUT_STRIDE, POSE_STRIDE } from './tape.js';

/** Metres. For scenes that name no height: none of them has ground anywhere near this low. */
const FALLEN_HEIGHT = -3;
/** Ticks in the air that make a jump, which lasts about 36. A skip over a bump is shorter. */
const JUMP_AIR_TICKS = 10;
/** Metres. More than two characters close in on each other in a tick, which a controller may notice only in the next. */
const SUNK_DEPTH = 0.2;

/** What one character did after the lead-in. */
interface Track {
  position: Triple;
  hasFallen: boolean;
  groundedTicks: number;
  sunkTicks: number;
  metres: number;
  jumps: number;
}

/** What a contender's characters did after the lead-in, judged from positions and ground states alone. */
export interface Outcome {
  tracks: readonly Track[];
  fallen: number;
  /** Of all character-ticks, from 0 to 1. */
  groundedShare: number;
  /** The same for those spent deep inside another character. It is counted only where they should block each other. */
  sunkShare: number;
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

/** The characters that are deep inside another. */
function findSunk(positions: readonly Triple[]): Set<number> {
  const sunk = new Set<number>();
  forEachOverlap(positions, (first, second, depth) => depth > SUNK_DEPTH && sunk.add(first).add(second));
  return sunk;
}

export function outcomeOf(tracks: readonly Track[], timedTicks: number): Outcome {
  const total = (part: (track: Track) => number): number => tracks.reduce((sum, track) => sum + part(track), 0);
  return {
    tracks,
    fallen: total(({ hasFallen }) => Number(hasFallen)),
    groundedShare: total(({ groundedTicks }) => groundedTicks) / (tracks.length * timedTicks),
    sunkShare: total(({ sunkTicks }) => sunkTicks) / (tracks.length * timedTicks),
    metresWalked: total(({ metres }) => metres) / tracks.length,
    jumps: total(({ jumps }) => jumps),
    finalPositions: tracks.map(({ position }) => position),
  };
}

/** Plays the whole tape, and watches every character on every tick. */
export async function observe(contender: Contender, scene: Scene, tape: readonly Frame[]): Promise<Outcome> {
  const simulation = await contender.build(scene);
  const tracks = scene.walkers.map(
    ({ start }): Track => ({ position: start, hasFallen: false, groundedTicks: 0, sunkTicks: 0, metres: 0, jumps: 0 }),
  );
  const motions = scene.walkers.map(({ start, deck }) => ({ deck, place: start, airTicks: 0, jumped: false }));
  for (const [tick, frame] of tape.entries()) {
    simulation.step(frame);
    for (const [walker, motion] of motions.entries()) {
      const track = tracks[walker];
      const position = simulation.positionOf(walker);
      const place = motion.deck === undefined ? position : inDeckSpace(position, frame.poses, motion.deck);
      track.hasFallen ||= position[2] < (scene.fallenHeight ?? FALLEN_HEIGHT) || !position.every(Number.isFinite);
      motion.airTicks = simulation.isGrounded(walker) ? 0 : motion.airTicks + 1;
      // A drop from a ledge, or a slide down a stair's edge, is no jump.
      if (motion.airTicks === 1) motion.jumped = frame.inputs[walker * INPUT_STRIDE + 2] !== 0;
      if (tick >= LEAD_IN_TICKS) {
        track.metres += Math.hypot(place[0] - motion.place[0], place[1] - motion.place[1]);
        if (motion.airTicks === 0) track.groundedTicks++;
        if (motion.jumped && motion.airTicks === JUMP_AIR_TICKS) track.jumps++;
      }
      motion.place = place;
      track.position = position;
    }
    if (scene.isCrowd && tick >= LEAD_IN_TICKS)
      for (const walker of findSunk(tracks.map(({ position }) => position))) tracks[walker].sunkTicks++;
  }
  simulation.dispose();
  return outcomeOf(tracks, scene.timedTicks);
}
