import * as z from 'zod';

/**
 * A list whose check can end at its first bad item. Left alone, zod goes on after a fault that it deems slight, such as
 * an unknown field, and a few hundred thousand of those overflow its stack.
 */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(
    item.check(({ issues }) => {
      for (const issue of issues) Object.assign(issue, { continue: false });
    }),
  );
}
