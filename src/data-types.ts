import type { Vector } from './vector-types.js';

/** A `number` is rounded like a length, to 2⁻²⁴, and so is each part of a `vector`. */
export type DataValueType = 'bool' | 'u8' | 'u16' | 'u32' | 'i32' | 'number' | 'vector';

/** One value, or an array of a fixed length. */
export type DataType = DataValueType | readonly [type: DataValueType, count: number];

export type DataFields = Readonly<Record<string, DataType>>;

/** The fields that a world keeps for the game: its own, each body's and each character's. */
export interface DataDeclaration {
  readonly world?: DataFields;
  readonly body?: DataFields;
  readonly character?: DataFields;
}

export type DataValue = boolean | number | Readonly<Vector>;

export type DataValues = Record<string, DataValue | DataValue[]>;

/** The types of `world.data`, `body.data` and `character.data`. As it stands, it fits any world. */
export interface GameData {
  world: DataValues;
  body: DataValues;
  character: DataValues;
}

type ValueOf<Type> = Type extends 'bool' ? boolean : Type extends 'vector' ? Readonly<Vector> : number;

type FieldOf<Type> = Type extends readonly [infer Element, number] ? ValueOf<Element>[] : ValueOf<Type>;

type ValuesOf<Fields> = { -readonly [Name in keyof Fields]: FieldOf<Fields[Name]> };

/** The types that a declaration gives, for `World`, `Body` and `Character`: `World<DataOf<typeof data>>`. */
export type DataOf<Declaration extends DataDeclaration> = {
  [Owner in keyof GameData]: ValuesOf<
    Owner extends keyof Declaration ? NonNullable<Declaration[Owner]> : Record<never, never>
  >;
};

type Given<Value> = Value extends Readonly<Vector> ? Value | ArrayLike<number> : Value;

/** The first values of a new body's or character's fields. Those left out are zero. */
export type InitialData<Values = DataValues> = {
  readonly [Name in keyof Values]?: GivenField<Values[Name]>;
};

type GivenField<Field> = Field extends (infer Element)[] ? ArrayLike<Given<Element>> : Given<Field>;
