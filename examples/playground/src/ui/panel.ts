import GUI from 'lil-gui';
import type { Policies } from '../course/policies.js';
import type { DebugSwitches } from '../draw/pane.js';
import type { Conditions } from '../modes/wire.js';

/** Pixels. In a narrower window the panel starts folded. */
const ROOMY_WIDTH = 900;

/** The least, the most and the step of a slider; the choices of a list; or nothing, for a switch. */
type Range = [number, number, number] | string[] | [];
const SHARE: Range = [0, 1, 0.05];

const RANGES: { [Group in keyof Policies]: Record<keyof Policies[Group], Range> } = {
  turntable: { spin: [-4, 4, 0.1], carry: SHARE, transfer: SHARE },
  ice: { carry: SHARE, transfer: SHARE },
  conveyor: { speed: [-10, 10, 0.5], carry: SHARE },
  lift: { riders: ['free', 'contained', 'locked'], exit: ['stay', 'inherit', 'launch'], transfer: SHARE },
  presses: { warning_ticks: [1, 180, 1], yield_ticks: [1, 120, 1], damage: [1, 100, 1], interval_ticks: [1, 120, 1] },
  ship: { tumble: [0, 2, 0.05], local_gravity: [] },
  planet: { spin: [-1, 1, 0.05] },
  character: {
    walk_speed: [1, 15, 0.5],
    acceleration: [5, 200, 5],
    jump_speed: [2, 15, 0.5],
    gravity: [2, 50, 1],
    air_control: [0, 100, 1],
    turn_with_ground: [],
  },
};

function addGroup(parent: GUI, name: string, values: object, ranges: Record<string, Range>): GUI {
  const folder = parent.addFolder(name[0].toUpperCase() + name.slice(1));
  for (const [key, range] of Object.entries(ranges)) {
    const target = values as Record<string, unknown>;
    if (typeof range[0] === 'string') folder.add(target, key, range);
    else folder.add(target, key, ...(range as number[]));
  }
  return folder;
}

export interface PanelModel {
  policies: Policies;
  switches: DebugSwitches;
  conditions: Conditions;
  /** `isFinal` is false while a slider is still being dragged. */
  onPolicies(isFinal: boolean): void;
}

/** The live controls. */
export class Panel {
  private readonly groups = new Map<string, GUI>();

  constructor({ policies, switches, conditions, onPolicies }: PanelModel) {
    const gui = new GUI({ title: 'Controls', closeFolders: true, width: 230 });
    if (innerWidth < ROOMY_WIDTH) gui.close();
    const network = addGroup(gui, 'network', conditions, {
      latency_ms: [0, 250, 5],
      jitter_ms: [0, 100, 5],
      loss: [0, 0.5, 0.01],
    });
    this.groups.set('network', network.open());
    for (const name of Object.keys(RANGES) as (keyof Policies)[]) {
      const folder = addGroup(gui, name, policies[name], RANGES[name]);
      this.groups.set(
        name,
        folder.onChange(() => onPolicies(false)).onFinishChange(() => onPolicies(true)),
      );
    }
    addGroup(gui, 'debug drawing', switches, { shapes: [], contacts: [], velocities: [] });
    // Or the keys that move the character would go on changing what was last touched.
    const letGo = (): void => (document.activeElement as HTMLElement | null)?.blur();
    gui.domElement.addEventListener('click', (event) => {
      if (event.detail > 0 && !document.activeElement?.matches('select, input:not([type="checkbox"])')) letGo();
    });
    gui.domElement.addEventListener('change', letGo);
  }

  /** Shows only the groups that have an effect. */
  show(hasCourse: boolean, hasNetwork: boolean): void {
    for (const [name, folder] of this.groups) {
      folder.show(name === 'network' ? hasNetwork : hasCourse);
    }
  }

  /** Opens the group of one station, and folds the others. */
  focus(station: string): void {
    for (const [name, folder] of this.groups) if (name !== 'network') folder.open(name === station.toLowerCase());
  }
}
