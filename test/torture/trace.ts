// A case as a person reads it: what was called, what happened, and where everything then was.
import type { Body, Character, Vector } from 'surefoot';
import type { Case } from './case.js';
import { type Outcome, playCase } from './play.js';

/** Ticks before the end of a case for which every object is listed. */
const DETAILED_TICKS = 4;

const format = ({ x, y, z }: Vector) => `[${[x, y, z].map((part) => Number(part.toFixed(6))).join(', ')}]`;

function describeBody(body: Body): string {
  const rotation = body.get_rotation();
  const pose = `at ${format(body.get_position())}, turned ${format(rotation)} ${rotation.w.toFixed(6)}`;
  return `body ${body.id} ${pose}${body.is_held() ? ', held' : ''}`;
}

function describeCharacter(character: Character): string {
  const ground = character.get_ground_body();
  const parts = [
    `character ${character.id} at ${format(character.get_position())}`,
    `relative velocity ${format(character.get_relative_velocity())}`,
    character.get_ground_state() + (ground ? ` on body ${ground.id} ${format(character.get_ground_normal())}` : ''),
    character.get_reference_frame() && `up ${format(character.get_up())}`,
    !character.is_alive() && 'dead',
  ];
  const contacts = character
    .get_contacts()
    .map(({ body, normal, distance }) => `\n      touches body ${body} ${format(normal)}, gap ${distance.toFixed(6)}`);
  return parts.filter(Boolean).join(', ') + contacts.join('');
}

export async function traceCase(given: Case): Promise<Outcome & { trace: string }> {
  const lines: string[] = [];
  const outcome = await playCase(given, (world, commands, events) => {
    const entries = [
      ...commands.map(
        ([, noun, id, call, ...values]) => `${noun} ${id}.${call}(${JSON.stringify(values).slice(1, -1)})`,
      ),
      ...events.map(({ type, tick: _, ...fields }) => `${type} ${JSON.stringify(fields)}`),
    ];
    if (world.tick > given.ticks - DETAILED_TICKS) {
      entries.push(...world.get_bodies().map(describeBody), ...world.get_characters().map(describeCharacter));
    }
    if (entries.length > 0) lines.push(`tick ${world.tick}`, ...entries.map((entry) => `  ${entry}`));
  });
  return { ...outcome, trace: lines.join('\n') };
}
