import { World } from '../api/world.js';
import type { InitialData } from '../data-types.js';
import { SurefootError } from '../error.js';
import { declarationOf, type Owner } from '../host/data/declaration.js';
import { prepareData } from '../host/data/values.js';
import { fieldName, type JsonFile, type Path, valueAt } from './json.js';
import { placeRefusal } from './refusals.js';

/** A level's `data` is only passed on, so a declared field that was put there would stay zero. */
function checkFreeData(file: JsonFile, names: Iterable<string>, path: Path): void {
  for (const name of names) {
    const field = [...path, 'data', name];
    if (valueAt(file.value, field) === undefined) continue;
    const reason = `${fieldName(field)} is a declared field, so its first value belongs in "initial_data"`;
    throw file.error('conflicting_options', `${reason}; "data" is only passed on to your game.`, field);
  }
}

/** The `initial_data` of the level, body or character at `path`, as the option `data` of the call that adds it. */
export function readInitialData(file: JsonFile, world: World, owner: Owner, path: Path): { data?: InitialData } {
  const link = World.linkOf(world);
  checkFreeData(file, declarationOf(link)[owner].keys(), path);
  const data = valueAt(file.value, [...path, 'initial_data']) as InitialData | undefined;
  for (const [name, value] of Object.entries(data ?? {})) {
    try {
      prepareData(link, owner, { [name]: value });
    } catch (error) {
      if (!(error instanceof SurefootError)) throw error;
      const place = [...path, 'initial_data', name];
      if (error.code === 'unknown_field')
        throw file.blame(...place)(
          error.code,
          error.message.replace(/Declare it .*/, `Declare it in world.data.${owner}.`),
        );
      throw placeRefusal(file, path, new SurefootError(error.code, `initial_${error.message}`));
    }
  }
  return data ? { data } : {};
}
