export function halve(value: i32): i32 {
  assert(value % 2 === 0, 'the value is even');
  return value / 2;
}
