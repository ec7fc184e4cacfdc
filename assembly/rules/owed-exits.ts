import { Block, copyWords } from '../base/storage';
import { Character, CharacterFlag } from '../character/state/character';
import { MAX_TRIGGERS } from '../character/state/extras';
import { EventKind, emit } from '../world/events';

// A character that is removed leaves its triggers, but only a step has events. Until the next one, its exits are state.

@unmanaged
export class OwedExit {
  character: u32;
  trigger: u32;
}

/** In order of character, so that the order of removals does not show in a hash. */
@unmanaged
export class OwedExits extends Block {
  count: i32;

  @inline get bytes(): usize {
    return <usize>this.count * offsetof<OwedExit>();
  }

  /** For a character that is about to be removed. */
  note(character: Character): void {
    if (!character.has(CharacterFlag.InTrigger)) return;
    for (let index = 0; index < MAX_TRIGGERS && character.extras.triggerAt(index) !== 0; index++) {
      let place = this.count++;
      this.ensure(this.bytes);
      while (place > 0 && this.recordAt<OwedExit>(place - 1).character > character.id) place--;
      const exit = this.recordAt<OwedExit>(place);
      const at = changetype<usize>(exit);
      memory.copy(at + offsetof<OwedExit>(), at, <usize>(this.count - 1 - place) * offsetof<OwedExit>());
      exit.character = character.id;
      exit.trigger = character.extras.triggerAt(index);
    }
  }

  announce(): void {
    for (let index = 0; index < this.count; index++) {
      const exit = this.recordAt<OwedExit>(index);
      emit(EventKind.TriggerExit, exit.character, exit.trigger);
    }
    this.count = 0;
  }

  /** With records that `areValidExits` has passed. */
  replace(start: usize, bytes: usize): void {
    this.count = <i32>(bytes / offsetof<OwedExit>());
    copyWords(this.ensure(bytes), start, bytes);
  }
}

export const owedExits = changetype<OwedExits>(memory.data(offsetof<OwedExits>(), 8));

/** Of records in a snapshot, whose world has had no higher ids than these. */
export function areValidExits(start: usize, end: usize, highestCharacterId: u32, highestBodyId: u32): bool {
  let lastId: u32 = 1;
  for (let at = start; at < end; at += offsetof<OwedExit>()) {
    const exit = changetype<OwedExit>(at);
    if (exit.character < lastId || exit.character > highestCharacterId) return false;
    if (exit.trigger === 0 || exit.trigger > highestBodyId) return false;
    lastId = exit.character;
  }
  return true;
}
