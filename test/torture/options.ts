import { InvalidArgumentError } from 'commander';

/** A parser for a numeric option. */
export function numberFrom(least: number, isWhole = true): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value >= least && (!isWhole || Number.isSafeInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${isWhole ? 'whole ' : ''}number from ${least}.`);
  };
}
