import GUI from 'lil-gui';
import type { Policies } from '../course/policies.js';
import type { DebugSwitches } from '../draw/pane.js';
import type { Conditions } from '../modes/wire.js';
import { element } from './page.js';

/** The least, the most and the step of a slider; the choices of a list; or nothing, for a switch. */
type Range = [number, number, number] | string[] | [];
const SHARE: Range = [0, 1, 0.05];
const SPEED: Range = [1, 15, 0.5];

const RANGES: { [Group in keyof Policies]: Record<keyof Policies[Group], Range> } = {
  turntable: { spin: [-4, 4, 0.1], carry: SHARE, transfer: SHARE },
  ice: { carry: SHARE, transfer: SHARE },
  conveyor: { speed: [-10, 10, 0.5], carry: SHARE },
  lift: { riders: ['free', 'contained', 'locked'], exit: ['stay', 'inherit', 'launch'], transfer: SHARE },
  presses: { warning_ticks: [1, 180, 1], yield_ticks: [1, 120, 1], damage: [1, 100, 1], interval_ticks: [1, 120, 1] },
  ship: { tumble: [0, 2, 0.05], local_gravity: [] },
  planet: { spin: [-1, 1, 0.05] },
  hits: { hit_speed: SPEED },
  knocks: { spin: [-4, 4, 0.1], share: SHARE, upward: [0, 15, 0.5], air_drag: [0, 5, 0.1] },
  bounces: { speed: [1, 25, 0.5], share: SHARE },
  rink: { traction: [0.02, 1, 0.02] },
  pushing: { pushes_characters: [], mass: [10, 500, 10], strength: [100, 5000, 100] },
  'air jumps': { air_jumps: [0, 5, 1] },
  swimming: { swim_speed: SPEED, drag: [0.5, 10, 0.5], flow: [-4, 4, 0.5] },
  climbing: { climb_speed: SPEED },
  flying: { fly_speed: [1, 30, 1] },
  seats: { spin: [-2, 2, 0.1], transfer: SHARE },
  props: { mass: [1, 200, 1], friction: [0, 2, 0.05], restitution: SHARE },
  joints: { speed: [-4, 4, 0.1], max_force: [50, 5000, 50], frequency: [0.1, 3, 0.1] },
  character: {
    walk_speed: SPEED,
    acceleration: [5, 200, 5],
    jump_speed: [2, 15, 0.5],
    gravity: [2, 50, 1],
    air_control: [0, 100, 1],
    turn_with_ground: [],
  },
};

/** More than any step has. */
const DECIMALS = 6;

function addSlider(folder: GUI, values: Record<string, unknown>, key: string, range: number[]): void {
  // The slider counts steps from its least value, which turns 0.8 into 0.800000000000001.
  const rounded = {
    get value(): number {
      return values[key] as number;
    },
    set value(value: number) {
      values[key] = Number(value.toFixed(DECIMALS));
    },
  };
  const slider = folder.add(rounded, 'value', ...range).name(key);
  slider.domElement.querySelector('input')?.setAttribute('inputmode', 'decimal');
}

function addGroup(parent: GUI, name: string, values: object, ranges: Record<string, Range>): GUI {
  const folder = parent.addFolder(name[0].toUpperCase() + name.slice(1));
  for (const [key, range] of Object.entries(ranges)) {
    const target = values as Record<string, unknown>;
    if (typeof range[0] === 'number') addSlider(folder, target, key, range as number[]);
    else folder.add(target, key, range.length > 0 ? range : undefined);
  }
  return folder;
}

interface PanelModel {
  policies: Policies;
  switches: DebugSwitches;
  conditions: Conditions;
  /** `isFinal` is false while a slider is still being dragged. */
  onPolicies(isFinal: boolean): void;
}

/** The live settings. */
export class Panel {
  private readonly gui = new GUI({ title: 'Settings', container: element('panel') });
  private readonly groups = new Map<string, GUI>();

  constructor({ policies, switches, conditions, onPolicies }: PanelModel) {
    const { gui, groups } = this;
    const links: Record<string, Range> = { latency_ms: [0, 250, 5], jitter_ms: [0, 100, 5], loss: [0, 0.5, 0.01] };
    groups.set('network', addGroup(gui, 'network', conditions, links));
    for (const name of Object.keys(RANGES) as (keyof Policies)[]) {
      const folder = addGroup(gui, name, policies[name], RANGES[name]);
      folder.onChange(() => onPolicies(false)).onFinishChange(() => onPolicies(true));
      groups.set(name, folder.open(name !== 'character'));
    }
    addGroup(gui, 'debug drawing', switches, { shapes: [], contacts: [], velocities: [] }).close();
    gui.add({ reset: () => gui.reset() }, 'reset').name('Reset all settings');
  }

  /** Whether the player is in the middle of changing something. */
  get isInUse(): boolean {
    return this.gui.domElement.matches(':active, :has(input:focus, select:focus)');
  }

  /** Shows only these groups, beside the debug drawing. */
  show(names: readonly (string | undefined)[]): void {
    for (const [name, folder] of this.groups) folder.show(names.includes(name));
  }
}
