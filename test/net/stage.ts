import { type Body, type Character, create_world, type RenderPose, type Vector, type WorldOptions } from 'surefoot';
import { type ClientOptions, create_client, create_host, type Game, type InputOptions } from 'surefoot/net';
import { type Weather, Wire } from './wire.js';

export interface StageOptions extends Omit<ClientOptions, 'send'>, Pick<WorldOptions, 'up'> {
  weather?: Weather;
  /** Of the deck, in rad/s. */
  spin?: number;
  fps?: number;
  seed?: number;
  /** What the actor's `act` button does, in the tick in which it goes down. */
  act?: (actor: Character, deck: Body, game: Game) => void;
  /** What happens to it whatever it presses, and so can be foreseen. */
  hook?: (actor: Character, tick: number) => void;
}

export const distance = (a: Vector, b: Vector): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** The angle between two poses' rotations. */
export function angle({ rotation: a }: RenderPose, { rotation: b }: RenderPose): number {
  return 2 * Math.acos(Math.min(Math.abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 1));
}

/** An actor who plays on the host, on a turning deck whose top is at 0, and a far client who draws it. */
export async function createStage({
  weather,
  spin = 0.7,
  fps = 60,
  seed = 1,
  up,
  act,
  hook,
  ...options
}: StageOptions = {}) {
  const at = (x: number, height: number): [number, number, number] => (up === 'y' ? [x, height, 0] : [x, 0, height]);
  async function createGame(): Promise<Game> {
    const world = await create_world({ up });
    const shape = { type: 'cylinder', radius: 12, half_height: 0.5 } as const;
    world.add_body({ shape, position: at(0, -0.5), motion: { type: 'velocity', angular: at(0, spin) } });
    const game: Game = {
      world,
      buttons: ['act'],
      spawn: (player) => (player === 1 ? world.add_character({ position: at(2, 1.3), walk_speed: 6 }) : undefined),
      before_step([{ character, input, previous }]) {
        hook?.(world.get_character(character) as Character, world.tick);
        if (input.buttons.act && !previous.buttons.act)
          act?.(world.get_character(character) as Character, world.get_body(1) as Body, game);
      },
    };
    return game;
  }
  const host = create_host(await createGame());
  const actor = host.join({ local: true });
  // That is a round trip of 267 ms.
  const [upward, downward] = [1, 2].map((way) => new Wire(weather ?? { latency: 8 / 60 }, seed, way));
  const peer = host.join({ send: downward.send });
  const client = create_client(await createGame(), { ...options, send: upward.send });
  let [frames, alpha] = [0, 0];

  /** Runs for so long, and calls `draw` in each frame. */
  function run(seconds: number, input?: InputOptions, draw?: (alpha: number) => void): void {
    if (input) actor.set_input(input);
    for (let frame = 0; frame < Math.round(seconds * fps); frame++) {
      upward.deliver(++frames / fps, peer.receive);
      downward.deliver(frames / fps, client.receive);
      host.advance(1 / fps);
      ({ alpha } = client.advance(1 / fps));
      draw?.(alpha);
    }
  }

  /** Draws an object frame by frame, and keeps where it was drawn and where it was. */
  function film(find: () => Body | Character) {
    const shots: { drawn: RenderPose; actual: RenderPose }[] = [];
    const shoot = (at: number): void =>
      void shots.push({ drawn: client.get_render_pose(find(), at), actual: find().get_render_pose(at) });
    shoot(alpha);
    const longest = (
      kind: 'drawn' | 'actual',
      measure = (a: RenderPose, b: RenderPose) => distance(a.position, b.position),
    ): number => Math.max(...shots.slice(1).map((shot, index) => measure(shot[kind], shots[index][kind])));
    const errors = (): number[] => shots.map(({ drawn, actual }) => distance(drawn.position, actual.position));
    return { shots, shoot, longest, errors };
  }

  run(2);
  const remote = (): Character => client.world.get_characters()[0];
  const deck = (): Body => client.world.get_body(1) as Body;
  return { host, client, run, film, remote, deck, wires: [upward, downward] };
}
