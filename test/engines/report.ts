// The entry of the bundle that each engine runs.
import { control } from './control.js';
import { CORPUS } from './corpus/index.js';
import { identify } from './identity.js';
import { playAll, type Traces } from './play.js';

export interface Report {
  /** What the engine says that it is. */
  identity: string;
  corpus: Traces;
  /** Of the control scene with its fault, which the comparison must find. */
  faulty: Traces;
}

export async function report(): Promise<string> {
  const result: Report = {
    identity: identify(),
    corpus: await playAll(CORPUS),
    faulty: await playAll([control(true)]),
  };
  return JSON.stringify(result);
}
