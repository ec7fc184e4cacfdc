import { SurefootError } from '../error.js';
import { AXIS_AND_ANGLE } from './advice.js';
import { fieldName, type JsonFile, type Path, valueAt } from './json.js';

/** A field as the main entry's messages name it, such as `motion.points[1].seconds`. */
const FIELD = /\b[a-z_]+(?:\.\w+|\[\d+\])*/g;
const CALL_FOR_A_ROTATION = 'rotation_about(axis, angle)';
const AXES = ['x', 'y', 'z', 'w'];

/** Messages say `position.y` for either form of a vector. */
function toPath(holder: unknown, field: string): Path {
  const path: PropertyKey[] = [];
  for (const step of field.match(/\w+/g) ?? []) {
    const isList = Array.isArray(valueAt(holder, path));
    path.push(!isList ? step : AXES.includes(step) ? AXES.indexOf(step) : Number(step));
  }
  return path;
}

/**
 * Makes a call with what the file has at `path`. The main entry knows the ranges and the conflicts, and its refusal
 * is placed at the first field that it names.
 */
export function placingRefusals<Result>(file: JsonFile, path: Path, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw placeRefusal(file, path, error);
  }
}

export function placeRefusal(file: JsonFile, path: Path, error: unknown): unknown {
  if (!(error instanceof SurefootError)) return error;
  const { code } = error;
  const message = error.message.replace(CALL_FOR_A_ROTATION, AXIS_AND_ANGLE);
  const holder = valueAt(file.value, path);
  for (const { 0: field, index } of message.matchAll(FIELD)) {
    const inner = toPath(holder, field);
    if (valueAt(holder, inner.slice(0, 1)) === undefined) continue;
    const whole = [...path, ...inner];
    return index === 0
      ? file.error(code, fieldName(whole) + message.slice(field.length), whole)
      : file.blame(...whole)(code, message);
  }
  return file.blame(...path)(code, message);
}
