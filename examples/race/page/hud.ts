// Names come from strangers, so all text goes into the page through `textContent`.
import { getPhase, getStandings, TICKS_PER_SECOND } from '../rules/game.js';
import { decodeName } from '../rules/names.js';
import type { Session } from './sessions.js';

const CALLS: Record<string, string> = {
  checkpoint: 'Checkpoint!',
  fell: 'Whoops!',
  squashed: 'Splat!',
  finished: 'Finish!',
};

export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function formatTime(ticks: number): string {
  return `${(ticks / TICKS_PER_SECOND).toFixed(2)} s`;
}

export function fillList(id: string, rows: [name: string, note: string][]): void {
  const [list, key] = [element(id), JSON.stringify(rows)];
  if (list.dataset.rows === key) return;
  list.dataset.rows = key;
  list.replaceChildren();
  for (const row of rows) {
    const cells = row.map((textContent) => Object.assign(document.createElement('bdi'), { textContent }));
    list.appendChild(document.createElement('li')).append(...cells);
  }
}

/** Flashes a word for an event of the player's own racer. */
export function callOut(type: string): void {
  if (!CALLS[type]) return;
  write('call', CALLS[type]);
  element('call').animate({ opacity: [1, 1, 0], scale: [1.3, 1, 1] }, 1100);
}

export function updateHud(session: Session): void {
  const { world, checkpoints } = session.course;
  const [phase, me] = [getPhase(world), session.getRacer()];
  const elapsed = Math.min(world.tick, world.data.end_tick) - world.data.start_tick;
  const isDone = session.isOver() || Boolean(me?.data.time);
  const count = phase === 'countdown' ? String(Math.ceil(-elapsed / TICKS_PER_SECOND)) : '';
  write('count', phase === 'racing' && elapsed < TICKS_PER_SECOND / 2 ? 'Go!' : count);
  write('clock', formatTime(me?.data.time || Math.max(elapsed, 0)));
  const rows = getStandings(world).map(({ id, data }): [string, string] => {
    const name = id === me?.id ? 'You' : decodeName(data.name);
    if (phase === 'lobby') return [name, data.is_ready ? 'ready' : 'waiting'];
    return [name, data.time ? formatTime(data.time) : `${data.checkpoint}/${checkpoints.length - 1}`];
  });
  fillList('standings', rows);
  element('dash').hidden = !me || phase !== 'racing' || world.tick < me.data.next_dash_tick;
  element('lobby').hidden = phase !== 'lobby' || session.kind !== 'online';
  element('ready').hidden = !me || me.data.is_ready;
  element('next').hidden = Boolean(me) && (!isDone || rows.length < 2);
  if (isDone && element('results').hidden) document.exitPointerLock?.();
  element('results').hidden = !isDone;
  for (const id of ['watch', 'save']) element(id).hidden = !session.isOver();
  // Online, the next race begins when this one is over for all.
  element('again').hidden = session.kind === 'online' && !session.isOver();
  const place = getStandings(world).findIndex(({ id }) => id === me?.id) + 1;
  write('result', me?.data.time ? `${formatTime(me.data.time)}, place ${place} of ${rows.length}` : 'The race is over');
}
