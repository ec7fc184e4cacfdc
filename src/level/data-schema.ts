import * as z from 'zod';
import type { DataValueType } from '../data-types.js';
import { VALUE_TYPES } from '../host/data/declaration.js';

const valueType = z.enum(Object.keys(VALUE_TYPES) as DataValueType[]);
const fields = z
  .record(z.string(), z.union([valueType, z.tuple([valueType, z.int()])]))
  .meta({ id: 'data_fields', description: 'The type of each field, or [type, count] for an array.' });

export const declaration = z
  .strictObject({ world: fields.optional(), body: fields.optional(), character: fields.optional() })
  .optional()
  .describe('The fields that the world keeps for your game: its own, and those of every body and character.');

export const initialData = z
  .record(z.string(), z.unknown())
  .optional()
  .describe('The first values of fields that "world" declares under "data". Those left out are zero.');
