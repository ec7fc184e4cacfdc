import type { Character, Vector } from 'surefoot';
import type { Seat } from '../modes/mode.js';
import { element } from './page.js';

/** Wide enough that the columns stay still. */
const NUMBER_WIDTH = 7;

/** The rows that give way where room is short. */
const DETAILS = ['mode', 'frame', 'health', 'relative velocity', 'world velocity'];

function formatVector({ x, y, z }: Vector): string {
  return [x, y, z]
    .map((part) =>
      part
        .toFixed(2)
        .replace('-0.00', '0.00')
        .padStart(NUMBER_WIDTH - 1),
    )
    .join(' ');
}

/** The panel of figures over one pane. */
export class Readout {
  readonly section: Element;
  readonly alert: HTMLElement;
  private readonly seat: Seat;
  private readonly nameOf: (body: number) => string;
  private readonly cells = new Map<string, HTMLElement>();

  constructor(seat: Seat, nameOf: (body: number) => string) {
    this.seat = seat;
    this.nameOf = nameOf;
    this.section = element<HTMLTemplateElement>('pane').content.children[0].cloneNode(true) as Element;
    this.alert = this.section.querySelector('.alert') as HTMLElement;
    element('panes').append(this.section);
  }

  update(): void {
    const { world, character, facts } = this.seat;
    const rows = { tick: String(world.tick), hash: world.hash(), ...this.describe(character), ...facts?.() };
    for (const [name, text] of Object.entries(rows)) {
      const cell = this.cells.get(name) ?? this.addRow(name);
      // Rewriting the same text would undo a selection of it.
      if (cell.textContent !== text) cell.textContent = text;
    }
  }

  private describe(character: Character | undefined): Record<string, string> {
    const ground = character?.get_ground_body();
    const frame = character?.get_reference_frame();
    const steep = character?.get_ground_state() === 'steep' ? ' (steep)' : '';
    const bearer = character?.get_ground_character();
    const unsupported = character ? 'air' : '';
    return {
      mode: character?.get_mode() ?? '',
      ground: ground ? this.nameOf(ground.id) + steep : bearer ? `head of ${bearer.id}` : unsupported,
      frame: frame ? this.nameOf(frame.id) : 'world',
      health: character ? character.get_health().toFixed(0) : '',
      position: character ? formatVector(character.get_position()) : '',
      'relative velocity': character ? formatVector(character.get_relative_velocity()) : '',
      'world velocity': character ? formatVector(character.get_velocity()) : '',
    };
  }

  private addRow(name: string): HTMLElement {
    const className = DETAILS.includes(name) ? 'detail' : '';
    const cell = Object.assign(document.createElement('dd'), { className });
    cell.dataset.row = name;
    this.section
      .querySelector('dl')
      ?.append(Object.assign(document.createElement('dt'), { textContent: name, className }), cell);
    this.cells.set(name, cell);
    return cell;
  }
}
