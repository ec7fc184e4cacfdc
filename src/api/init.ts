import { checkOptions } from '../host/encoding/options.js';
import { isBuiltIn, wrongType } from '../host/encoding/values.js';
import { coreModule, useCoreModule } from '../host/instance.js';

export interface InitOptions {
  /** The `WebAssembly.Module` of `surefoot/core.wasm`, for a host that may not compile bytes. */
  module?: object;
}

/** Gets the core ready ahead of the first world. Only a host that may not compile bytes has to call it. */
export async function init(options: InitOptions = {}): Promise<void> {
  const { module } = checkOptions(options, 'init', ['module']);
  if (module === undefined) await coreModule();
  else if (isBuiltIn(module, 'WebAssembly.Module')) useCoreModule(module as WebAssembly.Module);
  else throw wrongType('module', "the WebAssembly.Module of 'surefoot/core.wasm'", module);
}
