/** What a terminal would obey instead of showing: control codes, line breaks and changes of direction. */
const UNPRINTABLE = /[\p{Control}\p{Line_Separator}\p{Paragraph_Separator}\p{Bidi_Control}]/gu;

function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Prints exactly one line, whatever file names the text holds. */
export function printLine(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`surefoot: ${printable(text)}\n`);
}

/** Groups digits the same way in every locale. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatTicks(count: number): string {
  return `${formatCount(count)} ${count === 1 ? 'tick' : 'ticks'}`;
}

/** Names with their counts, in order of name. */
export function formatTally(counts: Iterable<[string, number]>): string {
  const parts = [...counts].map(([name, count]) => `${name} ${formatCount(count)}`);
  return parts.sort().join(', ') || 'none';
}

export function printRow(label: string, value: string, width = 8): void {
  printLine(`${label.padEnd(width)}${value}`);
}

/** On one line. What `printLine` escapes can only be inside a string, where JSON reads it back as it was. */
export function printJson(value: unknown): void {
  // JSON has no Infinity, and would write null.
  printLine(JSON.stringify(value, (_, part) => (part === Infinity ? 'Infinity' : part)));
}
