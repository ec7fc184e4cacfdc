// Ways for a feature to change a case that is already drawn.
import type { BodyOptions, CharacterSettings } from 'surefoot';
import type { Random } from '../../support/random.js';
import type { Case, Command } from '../case.js';

function amendCalls<Options>({ commands }: Case, noun: Command[1], calls: string[], more: (given: Options) => object) {
  return commands.map((command): Command => {
    const [tick, target, id, call, given] = command;
    if (target !== noun || !calls.includes(call)) return command;
    return [tick, noun, id, call, { ...(given as Options), ...more(given as Options) }];
  });
}

/** Adds options wherever a character is added or configured. */
export function amendCharacters(drawn: Case, more: (given: CharacterSettings) => CharacterSettings): Case {
  const characters = drawn.characters.map((character) => ({ ...character, ...more(character) }));
  return { ...drawn, characters, commands: amendCalls(drawn, 'character', ['add', 'configure'], more) };
}

/** Adds options wherever a body is added. */
export function amendBodies(drawn: Case, more: (given: BodyOptions) => Partial<BodyOptions>): Case {
  const bodies = drawn.bodies.map((body) => ({ ...body, ...more(body) }));
  return { ...drawn, bodies, commands: amendCalls(drawn, 'body', ['add'], more) };
}

/** Has each character that begins the case make a call about once in `meanTicks`. */
export function addHabit(
  drawn: Case,
  random: Random,
  meanTicks: number,
  draw: (id: number) => [call: string, ...values: unknown[]],
): Case {
  const commands = [...drawn.commands];
  const wait = () => -Math.log(1 - random.next()) * meanTicks;
  for (const { id } of drawn.characters) {
    for (let time = 1 + wait(); time <= drawn.ticks; time += wait())
      commands.push([Math.floor(time), 'character', id, ...draw(id)]);
  }
  return { ...drawn, commands };
}
