import { World } from '../api/world.js';
import type { Listener } from '../host/link.js';

/** Runs the caller's code, which must not throw, and returns whether that changed the world. */
export function changesWorld(world: World, run: () => void): boolean {
  const link = World.linkOf(world);
  let isChanged = false;
  const note = (): void => {
    isChanged = true;
  };
  const listener: Listener = { onCommands: note, onStep: note, onSave() {}, onDispose() {} };
  link.flush();
  link.listeners = [...link.listeners, listener];
  try {
    run();
    link.flush();
  } finally {
    link.listeners = link.listeners.filter((other) => other !== listener);
  }
  return isChanged;
}
