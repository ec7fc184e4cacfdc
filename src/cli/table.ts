/** Numbers, lists of ids and Surefoot's own words: nothing that CSV would have to quote. */
export type Row = Readonly<Record<string, number | string | readonly number[] | undefined>>;

/** Letters that are gathered before each write. */
const BATCH_LETTERS = 65_536;

/** Waits for a slow reader, so that memory stays flat. False if the reader has gone. */
function write(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}

function toCell(value: Row[string]): string {
  return typeof value === 'object' ? value.join(' ') : String(value ?? '');
}

/** Prints CSV with a header, or a JSON array. If `rows` throws, those that it gave are printed as a whole table. */
export async function printTable(columns: string[], rows: Iterable<Row>, format: 'csv' | 'json'): Promise<void> {
  let text = format === 'csv' ? columns.join() : '[';
  let separator = '\n';
  let isRead = true;
  try {
    for (const row of rows) {
      text += separator + (format === 'csv' ? columns.map((name) => toCell(row[name])).join() : JSON.stringify(row));
      if (format === 'json') separator = ',\n';
      if (text.length < BATCH_LETTERS) continue;
      isRead = await write(text);
      text = '';
      if (!isRead) return;
    }
  } finally {
    if (isRead) await write(text + (format === 'csv' ? '\n' : '\n]\n'));
  }
}
