import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { LEVEL } from '../../src/level/schema.js';
import { declaredFeatures } from '../engines/coverage/declared.js';
import { LEVEL_FILE } from '../fixtures/level.js';
import { example } from './support.js';

/** As much of a JSON Schema as is read here. */
interface Schema {
  $ref?: string;
  const?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

const {
  allowComments: _,
  allowTrailingCommas: __,
  ...schema
} = createRequire(import.meta.url)('surefoot/level.schema.json');
const FORMAT_1 = readFileSync(LEVEL_FILE, 'utf8');

test('level.schema.json is what `npm run schema` writes', () => {
  expect(schema).toEqual(z.toJSONSchema(LEVEL, { io: 'input', target: 'draft-7' }));
});

test('another validator passes the levels that load, and no misspelt one', () => {
  const isValid = new Ajv({ strict: false }).compile(schema);
  const names = readdirSync(new URL('../../examples/levels', import.meta.url));
  for (const text of [FORMAT_1, ...names.filter((name) => name.endsWith('.json')).map(example)]) {
    expect(isValid(JSON.parse(text)), JSON.stringify(isValid.errors)).toBe(true);
    expect(isValid(JSON.parse(text.replace('"half_extents"', '"half_extent"')))).toBe(false);
  }
});

/** Every field, choice and variant that a schema takes, named as `declaredFeatures` names those of a type. */
function featuresOf(node: Schema, path: string, within: string[] = []): string[] {
  if (node.$ref) {
    const name = node.$ref.replace('#/definitions/', '');
    return within.includes(name) ? [] : featuresOf(schema.definitions[name], path, [...within, name]);
  }
  const { type: tag, ...fields } = node.properties ?? {};
  const owner = tag ? `${path}(${tag.const})` : path;
  const branches = [node.items, node.allOf, node.anyOf, node.oneOf].flatMap((inner) => inner ?? []);
  return [
    owner,
    ...(node.enum ?? ('const' in node ? [node.const] : [])).map((choice) => `${path}=${choice}`),
    ...Object.entries(fields).flatMap(([name, field]) => [
      `${owner}.${name}`,
      ...featuresOf(field, `${owner}.${name}`, within),
    ]),
    ...branches.flatMap((branch) => featuresOf(branch, path, within)),
  ];
}

describe.each([
  ['world', 'WorldOptions', 'world.up=y'],
  ['bodies', 'BodyOptions', 'bodies.motion(path).repeat=ping_pong'],
  ['characters', 'CharacterOptions', 'characters.jump_cut'],
])('%s', (field, type, sample) => {
  const declared = declaredFeatures(type, field).map(({ name }) => name);
  function lacking(node: Schema): string[] {
    const features = featuresOf(node, field);
    return declared.filter((name) => !features.includes(name));
  }

  test(`takes every option and choice of ${type}, at every depth`, () => {
    expect(lacking(schema.properties[field])).toEqual([]);
  });

  test(`would be found to lack ${sample}`, () => {
    const word = /\w+$/.exec(sample)?.[0];
    const spoiled = JSON.stringify(schema.properties[field]).replace(`"${word}"`, '"other"');
    expect(lacking(JSON.parse(spoiled))).toEqual([sample]);
  });
});
