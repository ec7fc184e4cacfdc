import { create_world } from 'surefoot';
import { connect_jolt } from 'surefoot/jolt';
import type { Contender, Simulation } from '../contender.js';
import { CHARACTER, type Scene, TICK_RATE, type Triple } from '../scene.js';
import { INPUT_STRIDE } from '../tape.js';
import { type JoltBuild, type JoltModule, loadJolt } from './jolt-module.js';
import { CHARACTER_LAYER, GHOST_LAYER, JoltWorld } from './jolt-world.js';

const PROXIES = {
  none: { options: { proxies: false }, setup: 'no proxies' },
  apart: { options: { proxy_layer: GHOST_LAYER }, setup: 'proxies in their own layer' },
  meeting: { options: { proxy_layer: CHARACTER_LAYER }, setup: 'proxies in a layer that meets the decks' },
} as const;

/** That of static bodies, which `CHARACTER_LAYER` meets. */
const SENSOR_LAYER = 0;
const SENSOR_REACH = 4;

interface AdapterPlan {
  proxies: keyof typeof PROXIES;
  /** Whether the level has a static sensor, which sees only the proxies that are awake. */
  hasSensor?: boolean;
  /** The centres of static cubes to add. */
  blocks?: readonly Triple[];
}

/** It covers the first deck, where that starts. */
function addSensor(jolt: JoltModule, physics: JoltWorld, scene: Scene): void {
  const [x, y, z] = scene.decks[0].poseAt(0);
  const settings = new jolt.BodyCreationSettings(
    new jolt.BoxShape(physics.vector(SENSOR_REACH, SENSOR_REACH, SENSOR_REACH)),
    physics.own(new jolt.RVec3(x, y, z)),
    physics.own(new jolt.Quat(0, 0, 0, 1)),
    jolt.EMotionType_Static,
    SENSOR_LAYER,
  );
  settings.mIsSensor = true;
  physics.bodies.CreateAndAddBody(physics.own(settings), jolt.EActivation_DontActivate);
}

async function build(joltBuild: JoltBuild, plan: AdapterPlan, scene: Scene): Promise<Simulation> {
  const { proxies, hasSensor, blocks = [] } = plan;
  const jolt = await loadJolt(joltBuild);
  const { walkers } = scene;
  const bodyCount = scene.decks.length + blocks.length + walkers.length + (hasSensor ? 1 : 0);
  const physics = new JoltWorld(jolt, bodyCount, proxies === 'meeting' ? 2 * walkers.length : undefined);
  const moveDecks = physics.deckMover(scene.decks.map((deck) => physics.addDeck(deck)));
  physics.addBlocks(blocks);
  if (hasSensor) addSensor(jolt, physics, scene);
  physics.system.OptimizeBroadPhase();

  const world = await create_world({ tick_rate: TICK_RATE });
  const { jolt_update, disconnect } = connect_jolt(world, jolt, physics.runtime, PROXIES[proxies].options);
  // The rest of `CHARACTER` is Surefoot's defaults.
  const characters = walkers.map(({ start }) =>
    world.add_character({
      position: start,
      air_control: 0,
      coyote_ticks: 0,
      jump_buffer_ticks: 0,
      collide_with_characters: false,
    }),
  );

  return {
    step({ poses, inputs }) {
      moveDecks(poses);
      for (let index = 0, at = 0; index < characters.length; index++, at += INPUT_STRIDE) {
        characters[index].set_move(inputs[at] / CHARACTER.walkSpeed, inputs[at + 1] / CHARACTER.walkSpeed);
        if (inputs[at + 2] !== 0) characters[index].jump();
      }
      jolt_update();
    },
    positionOf: (walker) => Object.values(characters[walker].get_position()) as Triple,
    isGrounded: (walker) => characters[walker].is_grounded(),
    dispose() {
      world.dispose();
      disconnect();
      physics.dispose();
    },
  };
}

/** Surefoot's characters on decks that Jolt moves. Jolt's step and the adapter are part of the tick. */
export function surefootOnJolt(joltBuild: JoltBuild, plan: AdapterPlan): Contender {
  const blocks = plan.blocks ? [`${plan.blocks.length.toLocaleString('en')} static bodies`] : [];
  return {
    name: 'Surefoot on Jolt',
    setup: [PROXIES[plan.proxies].setup, ...(plan.hasSensor ? ['a sensor'] : []), ...blocks].join(', '),
    build: (scene) => build(joltBuild, plan, scene),
  };
}
