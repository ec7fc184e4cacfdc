// The main entry in one minified file, for a page with no bundler and no import map. Rolldown makes it 2 kB smaller than
// esbuild does.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rolldown } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';

/** Public names are snake_case, so no caller sees one of these. */
const CAMEL_CASE = /^[a-z]+[A-Z]/;

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

function textsIn(folder: string, pattern: RegExp): string[] {
  const names = readdirSync(folder).filter((name) => pattern.test(name));
  return names.map((name) => readFileSync(join(folder, name), 'utf8'));
}

/** TypeScript's declarations of the language and of the web. */
function platformTexts(): string[] {
  const compiler = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
  const manifest = createRequire(import.meta.resolve('typescript')).resolve(compiler);
  return textsIn(join(dirname(manifest), 'lib'), /^lib\.(es.*|dom)\.d\.ts$/);
}

/** Any word in a string may be used as a key. */
function stringsIn(code: string): string[] {
  const strings: string[] = [];
  new Visitor({
    Literal: ({ value }) => void strings.push(String(value)),
    TemplateElement: ({ value }) => void strings.push(value.raw),
  }).visit(parseSync('entry.js', code).program);
  return strings;
}

/** The names that something other than the facade's own code gives or reads. */
function outsideNames(code: string): string[] {
  const cores = readdirSync('cores').filter((name) => name.endsWith('.wasm'));
  const exports = ['dist/core.wasm', ...cores.map((name) => `cores/${name}`)].flatMap((path) =>
    WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(path))).map(({ name }) => name),
  );
  const layouts = [...textsIn('dist/generated', /^(layout|past-rules)\.js$/), ...textsIn('cores', /\.json$/)];
  const texts = [...exports, ...layouts, ...platformTexts(), ...stringsIn(code)];
  return [...new Set(texts.flatMap(wordsOf))].filter((name) => CAMEL_CASE.test(name));
}

export async function bundleMainEntry(): Promise<void> {
  // The core's text goes at the top of the file, where gzip codes its letters apart from those of the code.
  const { PACKED_CORE } = await import(pathToFileURL('dist/generated/core.js').href);
  const bundle = await rolldown({
    input: 'dist/index.js',
    transform: { target: 'es2022' },
    plugins: [{ name: 'core-first', transform: (code) => code.replace(`'${PACKED_CORE}'`, 'packedCore') }],
  });
  const [{ code }] = (await bundle.generate()).output;
  await bundle.write({
    file: 'dist/surefoot.js',
    postBanner: `const packedCore='${PACKED_CORE}';`,
    minify: { compress: true, mangle: true, mangleProps: { include: CAMEL_CASE, reserved: outsideNames(code) } },
    comments: { legal: true, annotation: false, jsdoc: false },
  });
  await bundle.close();
}
