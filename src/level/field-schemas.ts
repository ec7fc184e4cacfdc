import * as z from 'zod';

// The optional fields of a level, each with the text that editors show for it.

export const number = (meaning: string) => z.number().optional().describe(meaning);
export const whole = (meaning: string) => z.int().min(0).optional().describe(meaning);
export const flag = (meaning: string) => z.boolean().optional().describe(meaning);
export const press = (meaning: string) => z.literal(true).optional().describe(meaning);
/** JSON has no Infinity. */
export const rate = (meaning: string) =>
  z
    .union([z.number(), z.literal('Infinity').transform(() => Infinity)])
    .optional()
    .describe(meaning);
