// The facade reads most of the core's offsets and enums by name, as in `BodyLayout.id`. With the numbers in their place,
// as the compiler would put those of a const enum, any bundler can drop the tables and their names.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseSync, Visitor } from 'rolldown/utils';

type Tables = Readonly<Record<string, unknown>>;

const LAYOUT_MODULE = /\/generated\/layout\.js$/;

/** A compiled module with each such read folded. `tables` are the exports of the layout's module. */
export function foldLayout(source: string, tables: Tables): string {
  const { program } = parseSync('module.js', source);
  const imported = new Map<string, Tables>();
  for (const statement of program.body) {
    if (statement.type !== 'ImportDeclaration' || !LAYOUT_MODULE.test(statement.source.value)) continue;
    for (const part of statement.specifiers) {
      if (part.type === 'ImportSpecifier' && part.imported.type === 'Identifier')
        imported.set(part.local.name, Object(tables[part.imported.name]));
    }
  }

  const pieces: string[] = [];
  let done = 0;
  const refuseShadows = (...declared: object[]): void => {
    const [hidden] = declared.flatMap((node) => ('name' in node && imported.has(String(node.name)) ? [node.name] : []));
    if (hidden) throw new Error(`${hidden} is declared again, and hides what the layout calls so.`);
  };
  new Visitor({
    MemberExpression({ object, property, computed, start, end }) {
      if (computed || object.type !== 'Identifier' || property.type !== 'Identifier') return;
      const value = imported.get(object.name)?.[property.name];
      if (typeof value !== 'number') return;
      pieces.push(source.slice(done, start), `(${value} /* ${source.slice(start, end)} */)`);
      done = end;
    },
    VariableDeclarator: ({ id }) => refuseShadows(id),
    FunctionDeclaration: ({ params }) => refuseShadows(...params),
    FunctionExpression: ({ params }) => refuseShadows(...params),
    ArrowFunctionExpression: ({ params }) => refuseShadows(...params),
  }).visit(program);
  return pieces.join('') + source.slice(done);
}

/** Folds every module of a compiled facade, in place. */
export async function foldLayoutIn(folder: string): Promise<void> {
  const tables = await import(pathToFileURL(join(folder, 'generated/layout.js')).href);
  for (const name of (await readdir(folder, { recursive: true })).filter((each) => each.endsWith('.js'))) {
    const source = await readFile(join(folder, name), 'utf8');
    if (source.includes('/generated/layout.js')) await writeFile(join(folder, name), foldLayout(source, tables));
  }
}
