// A core has no imports, so it cannot hand a message to its host. Instead, each assertion traps inside a function of its
// own, whose name is the assertion's text and position. That name heads the stack of the error.
import { Compiler, type Node, TypeRef } from 'assemblyscript';

/** Matches the name of each such function, as a pattern of Binaryen's. */
export const ASSERTION_NAMES = '*failed*at*.ts:*';

function nameOf({ range }: Node): string {
  const { source } = range;
  // `columnAt` answers for the last call of `lineAt`.
  const position = `${source.normalizedPath}:${source.lineAt(range.start)}:${source.columnAt()}`;
  return `${range.toString().replace(/\s+/g, ' ')} failed at ${position}`;
}

function trapAt({ module }: Compiler, node: Node): number {
  const name = nameOf(node);
  if (!module.hasFunction(name)) module.addFunction(name, TypeRef.None, TypeRef.None, null, module.unreachable());
  return module.block(null, [module.call(name, null, TypeRef.None), module.unreachable()], TypeRef.Unreachable);
}

/** Call once. It changes nothing in a build without assertions. */
export function nameFailedAssertions(): void {
  const { makeAbort, makeStaticAbort } = Compiler.prototype;
  Compiler.prototype.makeAbort = function (message, node) {
    return this.options.noAssert ? makeAbort.call(this, message, node) : trapAt(this, node);
  };
  // For the checks that the compiler adds itself, such as that of `value!`.
  Compiler.prototype.makeStaticAbort = function (message, node) {
    return this.options.noAssert ? makeStaticAbort.call(this, message, node) : trapAt(this, node);
  };
}
