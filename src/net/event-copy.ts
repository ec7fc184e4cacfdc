/**
 * An event is read long after its tick, and may hold a view of the world's `data` or a list that the game goes on
 * changing. Whatever is not a plain array or object is kept as it is.
 */
export function copyPlain<Value>(value: Value): Value {
  if (Array.isArray(value)) return Array.from(value, copyPlain) as Value;
  if (!(value instanceof Object) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyPlain(part)])) as Value;
}
