import * as z from 'zod';
import type { Matrix } from '../../math/matrix.js';
import { LEVEL_PARTS } from '../schema.js';
import { isFields, toFlag } from './extras.js';
import { turnVector } from './frames.js';

/** A number, or three or four with commas, as typed in a field for text. */
const NUMBERS = /^[-+\d.e\s,()]+$/i;

function isUnionOf(schema: z.ZodUnion, { options }: z.ZodUnion): boolean {
  return schema.options === options;
}

function fromText(text: string): unknown {
  const numbers = text
    .replace(/^\s*\(|\)\s*$/g, '')
    .split(',')
    .map((part) => (part.trim() ? Number(part) : Number.NaN));
  if (numbers.some(Number.isNaN)) return text;
  // With one comma and no space, it may as well be a decimal.
  return numbers.length === 1 ? numbers[0] : /^[^,]*,\d+$/.test(text) ? text : numbers;
}

/** A vector, or the first three parts of a quaternion. What is neither is left for the schema to refuse. */
function turnParts(value: unknown, turn: Matrix): unknown {
  const parts = isFields(value) ? [value.x, value.y, value.z] : value;
  if (!Array.isArray(parts) || parts.length < 3 || !parts.every(Number.isFinite)) return value;
  const [x, y, z] = turnVector(turn, parts);
  return isFields(value) ? { ...value, x, y, z } : [x, y, z, ...parts.slice(3)];
}

function takesText(schema: z.core.$ZodType): boolean {
  return schema instanceof z.ZodString || (schema instanceof z.ZodUnion && schema.options.some(takesText));
}

/**
 * Brings custom properties to the form of a JSON level, as far as `schema` tells what they mean: 1 for true, numbers
 * that were typed as text, and vectors whose up is not the world's, which `turn` turns.
 */
export function adapt(schema: z.core.$ZodType, given: unknown, turn: Matrix): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return adapt(schema.unwrap(), given, turn);
  if (schema instanceof z.ZodUnknown || schema instanceof z.ZodRecord) return given;
  if (schema instanceof z.ZodBoolean || (schema instanceof z.ZodLiteral && schema.values.has(true)))
    return toFlag(given);
  const value = typeof given === 'string' && !takesText(schema) && NUMBERS.test(given) ? fromText(given) : given;

  if (schema instanceof z.ZodUnion) {
    const isRotation = isUnionOf(schema, LEVEL_PARTS.rotation);
    if (isRotation && isFields(value) && 'axis' in value) return { ...value, axis: turnParts(value.axis, turn) };
    if (isRotation || isUnionOf(schema, LEVEL_PARTS.vector)) return turnParts(value, turn);
    const option = schema.options.find(
      (each) =>
        each instanceof z.ZodObject &&
        isFields(value) &&
        (each.shape.type?.safeParse(value.type, { jitless: true }).success ?? true),
    );
    return option ? adapt(option, value, turn) : value;
  }
  if (schema instanceof z.ZodArray && Array.isArray(value))
    return value.map((item) => adapt(schema.element, item, turn));
  if (!(schema instanceof z.ZodObject) || !isFields(value)) return value;
  const fields = Object.entries(value).map(([key, inner]) => {
    const axis = key === 'lock_axis' ? ['x', 'y', 'z'].indexOf(inner as string) : -1;
    if (axis >= 0) return [key, 'xyz'[turn.slice(3 * axis).findIndex(Boolean)]];
    return [key, Object.hasOwn(schema.shape, key) ? adapt(schema.shape[key], inner, turn) : inner];
  });
  return Object.fromEntries(fields);
}
