import { readFile } from 'node:fs/promises';
import binaryen from 'assemblyscript/binaryen';
import { describe, expect, test } from 'vitest';
import { findFloats, refuseFloats } from '../../../scripts/floats.js';

function assemble(fields: string): Uint8Array {
  const module = binaryen.parseText(`(module (memory 1) ${fields})`);
  module.setFeatures(binaryen.Features.SIMD128);
  const binary = module.emitBinary();
  module.dispose();
  return binary;
}

const vectorFunction = (body: string) => `(func (export "run") (param v128) (result v128) ${body})`;

describe('the search for floats', () => {
  test.each([
    ['f64.sqrt', '(func (param i64) (result i64) (i64.trunc_f64_s (f64.sqrt (f64.convert_i64_s (local.get 0)))))'],
    ['f32.load', '(func (result i32) (i32.reinterpret_f32 (f32.load (i32.const 0))))'],
    ['f64', '(global (export "value") f64 (f64.const 1))'],
    // No float type appears in these: only the instruction gives them away.
    ['f32x4.add', vectorFunction('(f32x4.add (local.get 0) (local.get 0))')],
    ['f64x2.sqrt', vectorFunction('(f64x2.sqrt (local.get 0))')],
    ['i32x4.trunc_sat_f32x4_s', vectorFunction('(i32x4.trunc_sat_f32x4_s (local.get 0))')],
  ])('finds a planted %s', (instruction, fields) => {
    const binary = assemble(fields);
    expect(findFloats(binary).join()).toContain(instruction);
    expect(() => refuseFloats(binary, 'sample')).toThrow('The sample holds floats');
  });

  test('is not fooled by names, data or hexadecimal constants', () => {
    const constant = vectorFunction('(i32x4.add (local.get 0) (v128.const i32x4 0xf32 0xf64 0xf3200000 0xf16))');
    expect(findFloats(assemble(`(data (i32.const 0) "\\" f64.add") (func (export "f32")) ${constant}`))).toEqual([]);
  });

  test('passes the built core', async () => {
    expect(findFloats(await readFile(new URL('../../../dist/core.wasm', import.meta.url)))).toEqual([]);
  });
});
