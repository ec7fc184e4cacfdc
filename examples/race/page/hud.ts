// Names come from strangers, so all text goes into the page through `textContent`.
import { getPhase, getStandings, type Racer, TICKS_PER_SECOND } from '../rules/game.js';
import { decodeName } from '../rules/names.js';
import { COLOURS } from './figure.js';
import type { Session } from './sessions.js';

type Row = [name: string, note: string, colour?: string];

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

export function fillList(id: string, rows: Row[]): void {
  const [list, key] = [element(id), JSON.stringify(rows)];
  if (list.dataset.rows === key) return;
  list.dataset.rows = key;
  list.replaceChildren();
  for (const [name, note, colour = ''] of rows) {
    const cells = [name, note].map((textContent) => Object.assign(document.createElement('bdi'), { textContent }));
    cells[0].style.color = colour;
    list.appendChild(document.createElement('li')).append(...cells);
  }
}

/** Flashes a word for an event of the player's own racer. */
export function callOut(type: string): void {
  if (!CALLS[type]) return;
  write('call', CALLS[type]);
  element('call').animate({ opacity: [1, 1, 0], scale: [1.3, 1, 1] }, 1100);
}

function describeStatus(session: Session): string {
  const trouble = session.getTrouble?.();
  if (trouble || session.kind !== 'online' || session.isOver()) return trouble ?? '';
  const me = session.getRacer();
  if (!me) return 'You are watching.';
  return me.data.time ? 'The rematch opens when the others are home.' : '';
}

function updateCards(session: Session, standings: Racer[]): void {
  const [isOver, me] = [session.isOver(), session.getRacer()];
  const isDone = isOver || Boolean(me?.data.time);
  element('lobby').hidden = getPhase(session.course.world) !== 'lobby' || session.kind !== 'online';
  element('ready').hidden = !me || me.data.is_ready;
  write('ready', standings.length > 1 ? 'Ready' : 'Start alone');
  element('next').hidden = standings.length < 2 || (Boolean(me) && !isDone);
  if (isDone && element('results').hidden) document.exitPointerLock?.();
  element('results').hidden = !isDone;
  for (const id of ['watch', 'save']) element(id).hidden = !isOver;
  // Online, the next race begins when this one is over for all.
  element('again').hidden = session.kind === 'online' && !isOver;
  const place = me && standings.length > 1 ? `, place ${standings.indexOf(me) + 1} of ${standings.length}` : '';
  write('result', me?.data.time ? formatTime(me.data.time) + place : 'The race is over');
}

export function updateHud(session: Session): void {
  const { world, checkpoints } = session.course;
  const [phase, me, standings] = [getPhase(world), session.getRacer(), getStandings(world)];
  const elapsed = Math.min(world.tick, world.data.end_tick) - world.data.start_tick;
  const count = phase === 'countdown' ? String(Math.ceil(-elapsed / TICKS_PER_SECOND)) : '';
  write('count', phase === 'racing' && elapsed < TICKS_PER_SECOND / 2 ? 'Go!' : count);
  write('clock', formatTime(me?.data.time || Math.max(elapsed, 0)));
  write('status', describeStatus(session));
  const rows = standings.map(({ id, data }): Row => {
    const progress = data.time ? formatTime(data.time) : `${data.checkpoint}/${checkpoints.length - 1}`;
    const note = phase !== 'lobby' ? progress : data.is_ready ? 'ready' : 'waiting';
    return [id === me?.id ? 'You' : decodeName(data.name), note, COLOURS[data.lane]];
  });
  fillList('standings', rows);
  element('dash').hidden = !me || phase !== 'racing' || world.tick < me.data.next_dash_tick;
  updateCards(session, standings);
}
