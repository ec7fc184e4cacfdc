import { Client } from '@colyseus/sdk';
import { SurefootError } from 'surefoot';
import { join_room, open_room } from 'surefoot/colyseus';
import { createGame, ROOM_NAME } from '../../../server/game.js';
import { reasonOf } from '../ui/page.js';
import { ClientSeat } from './client-seat.js';
import type { Mode } from './mode.js';

/** Joins the game that `npm run server` hosts. */
export async function playOnline(address: string): Promise<Mode> {
  if (!/^(ws|http)s?:\/\//.test(address) || !URL.canParse(address))
    throw new Error(`'${address}' is not the address of a server, such as ws://127.0.0.1:2567.`);
  const game = await createGame();
  const room = await open_room(new Client(address), ROOM_NAME).catch((error: unknown) => {
    const isRefusal = error instanceof SurefootError && error.code === 'join_refused';
    const advice = isRefusal ? '' : ' Is npm run server running there?';
    throw new Error(`Could not join ${address}. ${reasonOf(error).replace(/\.?$/, '.')}${advice}`);
  });
  const client = join_room(room, game);
  const seat = new ClientSeat(client);
  seat.facts = () => ({
    status: client.interruption?.code.replaceAll('_', ' ') ?? client.status,
    players: String(client.players.length),
    points: String(client.character?.data.points ?? 0),
    ...seat.networkFacts(),
  });
  let wantsRespawn = false;
  return {
    kind: 'online',
    seats: [seat],
    advance(seconds, readIntent) {
      seat.events = [];
      seat.advance(seconds, () => {
        const intent = readIntent();
        const buttons = { dash: intent.buttons.fly, respawn: wantsRespawn };
        wantsRespawn = false;
        return { ...intent, buttons };
      });
      if (client.error) throw client.error;
    },
    goTo() {
      wantsRespawn = true;
    },
    close: () => client.close(),
  };
}
