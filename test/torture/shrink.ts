// Cuts a failing case down for as long as it still breaks the same rule.
import type { Shape } from 'surefoot';
import { toPoints } from '../support/vectors.js';
import type { Case, Command, Failure } from './case.js';
import type { Outcome } from './play.js';

/** Options without which an object is refused, or is another object. */
const ESSENTIALS = ['id', 'shape', 'type'];
/** Decimal places that numbers are tried at. */
const ROUNDINGS = [1, 2, 4];

type Options = Record<string, unknown>;

function rounded<Value>(value: Value, places: number): Value {
  if (typeof value === 'number') return Number(value.toFixed(places)) as Value;
  if (Array.isArray(value)) return value.map((part) => rounded(part, places)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, rounded(part, places)])) as Value;
}

function meshOf(corners: number[][]): Shape {
  return { type: 'mesh', vertices: corners.flat(), indices: Array.from({ length: 3 * corners.length }, (_, at) => at) };
}

class Shrinker {
  constructor(
    public best: Case,
    public failure: Failure,
    private readonly play: (given: Case) => Promise<Outcome>,
    private readonly deadline: number,
  ) {}

  private get isLate(): boolean {
    return performance.now() > this.deadline;
  }

  async pass(): Promise<void> {
    const { character } = this.failure;
    await this.attempt({ reruns: this.best.reruns.filter((rerun) => rerun === this.failure.rule) });
    await this.attempt({ characters: this.best.characters.filter(({ id }) => id === character) });
    await this.thin(this.best.characters, (characters) => ({ characters }));
    await this.thin(this.best.bodies, (bodies) => ({ bodies }));
    await this.thin(this.best.commands, (commands) => ({ commands }));
    await this.hasten();
    for (const name of ['tick_rate', 'up'] as const)
      await this.attempt({ world: { ...this.best.world, [name]: undefined } });
    for (const list of ['bodies', 'characters'] as const) {
      for (const { id } of this.best[list]) await this.simplify(list, id);
    }
    for (const places of ROUNDINGS) if (await this.attempt({ commands: rounded(this.best.commands, places) })) break;
  }

  /** Keeps a change if the rule is still broken, and then drops all that comes after the failure. */
  private async attempt(change: Partial<Case>): Promise<boolean> {
    if (this.isLate) return false;
    const changed = { ...this.best, ...change };
    const failure = (await this.play(changed)).failures.find(({ rule }) => rule === this.failure.rule);
    if (!failure) return false;
    const ticks = Math.min(changed.ticks, failure.tick);
    const exists = ([, noun, id]: Command) =>
      noun === 'world' ||
      changed[noun === 'body' ? 'bodies' : 'characters'].some((object) => object.id === id) ||
      additions.some((addition) => addition[1] === noun && addition[2] === id);
    const additions = changed.commands.filter((command) => command[3] === 'add');
    this.best = {
      ...changed,
      ticks,
      commands: changed.commands.filter((command) => command[0] <= ticks && exists(command)),
    };
    this.failure = failure;
    return true;
  }

  /** Drops runs of items: halves, then quarters, down to single ones. */
  private async thin<Item>(items: Item[], change: (kept: Item[]) => Partial<Case>): Promise<void> {
    let kept = items;
    for (let size = kept.length; size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
      for (let start = 0; start < kept.length && !this.isLate; ) {
        const fewer = kept.toSpliced(start, size);
        if (await this.attempt(change(fewer))) kept = fewer;
        else start += size;
      }
    }
  }

  /** Cuts ticks out of the waits before each command. */
  private async hasten(): Promise<void> {
    for (let index = 0; index < this.best.commands.length && !this.isLate; index++) {
      const wait = () => (this.best.commands[index]?.[0] ?? 0) - (this.best.commands[index - 1]?.[0] ?? 1);
      for (let cut = wait(); cut > 0; cut = Math.min(wait(), cut >> 1)) {
        const commands = this.best.commands.map(
          ([tick, ...rest], at): Command => [at < index ? tick : tick - cut, ...rest],
        );
        await this.attempt({ commands });
      }
    }
  }

  /** Drops each option of an object, or else rounds it; and cuts its shape down. */
  private async simplify(list: 'bodies' | 'characters', id: number): Promise<void> {
    const current = () => this.best[list].find((object) => object.id === id) as unknown as Options;
    const setting = (name: string, value: unknown) => ({
      [list]: this.best[list].map((object) => (object.id === id ? { ...object, [name]: value } : object)),
    });
    const shape = current().shape as Shape | undefined;
    if (shape?.type === 'compound') {
      await this.thin([...shape.children], (children) => setting('shape', { ...shape, children }));
    } else if (shape?.type === 'mesh') {
      const points = toPoints(shape.vertices);
      const triangles = toPoints(shape.indices).map((corners) => corners.flatMap((corner) => points[corner]));
      await this.thin(triangles, (kept) => setting('shape', meshOf(kept)));
    }
    for (const [name, value] of Object.entries(current())) {
      if (value === undefined || (!ESSENTIALS.includes(name) && (await this.attempt(setting(name, undefined)))))
        continue;
      for (const places of ROUNDINGS) {
        const plainer = rounded(value, places);
        if (JSON.stringify(plainer) === JSON.stringify(value) || (await this.attempt(setting(name, plainer)))) break;
      }
    }
  }
}

/** Gives the smallest case found within `seconds`, and how it fails. */
export async function shrink(
  given: Case,
  failure: Failure,
  play: (given: Case) => Promise<Outcome>,
  seconds: number,
): Promise<[Case, Failure]> {
  const shrinker = new Shrinker(given, failure, play, performance.now() + 1000 * seconds);
  for (let size = Infinity; JSON.stringify(shrinker.best).length < size; ) {
    size = JSON.stringify(shrinker.best).length;
    await shrinker.pass();
  }
  return [shrinker.best, shrinker.failure];
}
