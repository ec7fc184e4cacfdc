import type { DataValue, DataValues } from '../data-types.js';
import { SurefootError } from '../error.js';
import { type DataField, declarationOf, type Owner } from '../host/data/declaration.js';
import {
  checkField,
  checkValue,
  type Holder,
  queueField,
  queueValue,
  readValue,
  unknownField,
} from '../host/data/values.js';
import { describe } from '../host/encoding/values.js';
import type { Vector } from '../types.js';

// `data` holds nothing itself: each read and write goes to the core. Whatever it cannot keep, it refuses by throwing,
// since outside strict mode a write to a frozen object would be lost without a word.

/** Under this key Node, Deno and Bun ask what to print. They look for it on a proxy's target. */
const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** What the language, test runners and frameworks ask of any object. No field's name starts with a sign. */
const PROBE = /^([^a-z]|(then|toJSON|length|inspect|asymmetricMatch|nodeType|nodeName|tagName|hasAttribute)$)/i;

const RESIZERS: readonly PropertyKey[] = ['push', 'pop', 'shift', 'unshift', 'splice'];

function printedAs<Target extends object>(target: Target, copy: (view: Target) => unknown): Target {
  function value(this: Target): unknown {
    return copy(this);
  }
  return Object.defineProperty(target, INSPECT, { value, configurable: true });
}

const SOURCE = Symbol('source');

type FixedVector = Vector & { [SOURCE]: { parts: Vector; label: string } };

function refusePart(this: FixedVector): never {
  const { label } = this[SOURCE];
  const cure = `assign a whole one, as in ${label} = { ...${label}, x: 1 }`;
  throw new SurefootError('read_only', `A vector that was read from data cannot be changed; ${cure}.`);
}

/** Under each axis and each index. Sharing them halves the cost of a read. */
const PARTS = (['x', 'y', 'z'] as const).flatMap((axis, index): [PropertyKey, PropertyDescriptor][] => {
  function get(this: FixedVector): number {
    return this[SOURCE].parts[axis];
  }
  return [
    [axis, { get, set: refusePart, enumerable: true }],
    [index, { get, set: refusePart }],
  ];
});

/** A copy, so it stays as it was read. */
function fixedVector(parts: Vector, label: string): Readonly<Vector> {
  const vector = Object.defineProperty(
    printedAs({} as Vector, (view) => ({ ...view })),
    SOURCE,
    { value: { parts, label } },
  );
  for (const [key, part] of PARTS) Object.defineProperty(vector, key, part);
  return Object.preventExtensions(vector);
}

function read({ link, id }: Holder, field: DataField, index: number): DataValue {
  const value = readValue(link, field, id, index);
  return typeof value === 'object' ? fixedVector(value, field.label + (field.count ? `[${index}]` : '')) : value;
}

/** The traps that would change which keys there are. */
abstract class FixedKeys {
  protected abstract refuseReshaping(): never;

  deleteProperty(): never {
    this.refuseReshaping();
  }

  defineProperty(): never {
    this.refuseReshaping();
  }

  preventExtensions(): never {
    this.refuseReshaping();
  }

  setPrototypeOf(): never {
    this.refuseReshaping();
  }
}

class ArrayTraps extends FixedKeys implements ProxyHandler<DataValue[]> {
  /** After `data.name = […]`, a plain array would still hold the old values. This one cannot, so it says so. */
  isReplaced = false;
  readonly view: DataValue[];
  private readonly holder: Holder;
  private readonly field: DataField;

  constructor(holder: Holder, field: DataField) {
    super();
    this.holder = holder;
    this.field = field;
    this.view = new Proxy(
      printedAs(new Array<DataValue>(field.count), (view) => [...view]),
      this,
    );
  }

  get(target: DataValue[], key: string | symbol): unknown {
    if (RESIZERS.includes(key)) return () => this.refuseReshaping();
    // `undefined` is what a missing index turns into.
    const isIndex = typeof key === 'string' && (!Number.isNaN(Number(key)) || key === 'NaN' || key === 'undefined');
    return isIndex ? read(this.holder, this.field, this.checkIndex(key)) : Reflect.get(target, key);
  }

  set(_: DataValue[], key: string | symbol, value: unknown): boolean {
    if (key === 'length') this.refuseReshaping();
    const { holder, field } = this;
    const index = this.checkIndex(key);
    const checked = checkValue(field, value, `${field.label}[${index}]`, holder.link.isYUp);
    queueValue(holder.link, field, holder.id, index, checked);
    return true;
  }

  has(target: DataValue[], key: string | symbol): boolean {
    return this.isElement(key) || key in target;
  }

  ownKeys(): string[] {
    return [...Array.from({ length: this.field.count }, (_, index) => String(index)), 'length'];
  }

  getOwnPropertyDescriptor(target: DataValue[], key: string | symbol): PropertyDescriptor | undefined {
    if (!this.isElement(key)) return Reflect.getOwnPropertyDescriptor(target, key);
    return { value: this.get(target, key), writable: true, enumerable: true, configurable: true };
  }

  protected refuseReshaping(): never {
    const { label, count } = this.field;
    throw new SurefootError('read_only', `${label} always has ${count} elements; write to an index, or use fill().`);
  }

  private isElement(key: string | symbol): boolean {
    return typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key) && Number(key) < this.field.count;
  }

  private checkIndex(key: string | symbol): number {
    const { label, count } = this.field;
    this.holder.find();
    if (this.isReplaced) {
      const cure = `read ${label} again, or keep a copy of the old values with [...${label}]`;
      throw new SurefootError('stale_handle', `This array was read before ${label} was assigned as a whole; ${cure}.`);
    }
    if (this.isElement(key)) return Number(key);
    throw new SurefootError('bad_index', `${label} has indices from 0 to ${count - 1}, not ${describe(String(key))}.`);
  }
}

class DataTraps extends FixedKeys implements ProxyHandler<DataValues> {
  private readonly holder: Holder;
  private readonly owner: Owner;
  private readonly fields: ReadonlyMap<string | symbol, DataField>;
  private arrays: Map<DataField, ArrayTraps> | undefined;

  constructor(holder: Holder, owner: Owner) {
    super();
    this.holder = holder;
    this.owner = owner;
    this.fields = declarationOf(holder.link)[owner];
  }

  get(target: DataValues, key: string | symbol): unknown {
    const { holder } = this;
    const field = this.fields.get(key);
    if (!field) {
      if (typeof key === 'symbol' || key in target || PROBE.test(key)) return Reflect.get(target, key);
      throw unknownField(holder.link, this.owner, key);
    }
    holder.find();
    if (field.count === 0) return read(holder, field, 0);
    this.arrays ??= new Map();
    if (!this.arrays.has(field)) this.arrays.set(field, new ArrayTraps(holder, field));
    return this.arrays.get(field)?.view;
  }

  set(_: DataValues, key: string | symbol, value: unknown): boolean {
    const { link, id } = this.holder;
    const field = this.fields.get(key);
    if (!field) throw unknownField(link, this.owner, String(key));
    this.holder.find();
    if (field.count === 0) {
      queueValue(link, field, id, 0, checkValue(field, value, field.label, link.isYUp));
      return true;
    }
    queueField(link, field, id, checkField(field, value, link.isYUp));
    const array = this.arrays?.get(field);
    if (array && array.view !== value) {
      array.isReplaced = true;
      this.arrays?.delete(field);
    }
    return true;
  }

  has(target: DataValues, key: string | symbol): boolean {
    return this.fields.has(key) || key in target;
  }

  ownKeys(): (string | symbol)[] {
    return [...this.fields.keys()];
  }

  getOwnPropertyDescriptor(target: DataValues, key: string | symbol): PropertyDescriptor | undefined {
    if (!this.fields.has(key)) return undefined;
    return { value: this.get(target, key), writable: true, enumerable: true, configurable: true };
  }

  protected refuseReshaping(): never {
    throw new SurefootError('read_only', `${this.owner}.data always has the fields that create_world declared.`);
  }
}

/** What `data` gives. */
export function viewData(holder: Holder, owner: Owner): DataValues {
  return new Proxy(
    printedAs<DataValues>({}, (view) => ({ ...view })),
    new DataTraps(holder, owner),
  );
}

export function cannotReplaceData(owner: Owner): SurefootError {
  return new SurefootError('read_only', `${owner}.data cannot be replaced; set its fields, or use Object.assign.`);
}
