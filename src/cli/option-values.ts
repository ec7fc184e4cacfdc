import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';

const MAX_ID = 0xffff_ffff;

export function wholeNumberUpTo(most: number): (text: string) => number {
  return (text) => {
    const number = Number(text);
    if (/^\d+$/.test(text) && number >= 1 && number <= most) return number;
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
}

export function parseScale(text: string): number {
  const scale = Number(text);
  if (scale > 0 && scale < Infinity) return scale;
  throw new InvalidArgumentError('It must be a number above 0, such as 0.01 for centimetres.');
}

export function gather(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

export function gatherIds(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(',').map((id) => wholeNumberUpTo(MAX_ID)(id.trim()))];
}

/** Commander takes the next word for a value whatever it is, so one that was left out would swallow an option. */
export function refuseOptionsAsValues(command: Command, words: readonly string[]): void {
  for (const option of command.options.filter(({ required }) => required)) {
    const parse = option.parseArg;
    option.argParser((text, earlier) => {
      const value = parse ? parse(text, earlier) : text;
      const joined = `${option.long}=${text}`;
      if (!text.startsWith('-') || words.includes(joined)) return value;
      throw new InvalidArgumentError(`The value seems to be left out. If this is it, write ${joined}`);
    });
  }
}

/** A shell turns `verify *` into names that strangers chose, and an upload called `--any-commands` must not be obeyed. */
export function refuseFilesAsOptions(words: readonly string[]): void {
  const word = words.find((each) => each.startsWith('-') && existsSync(each));
  if (word !== undefined)
    throw new Error(`'${word}' is both an option and a file here; move the file, or name this folder from outside it`);
}
