/** The first row is the head. */
export function markdownTable([head, ...rows]: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

/** A page with `text` between the two comments that have a title. */
export function replaceBetween(page: string, path: string, title: string, text: string): string {
  const marks = [`<!-- ${title}: written by \`npm run options\`. -->`, `<!-- End of ${title.toLowerCase()}. -->`];
  const [start, end] = marks.map((mark) => page.indexOf(mark));
  if (start < 0 || end < start) throw new Error(`${path} must have these two lines, in order:\n${marks.join('\n')}`);
  return `${page.slice(0, start)}${marks[0]}\n\n${text}\n\n${page.slice(end)}`;
}
