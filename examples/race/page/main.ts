import { Controls } from '../../controls/index.js';
import { getStandings, SEATS } from '../rules/game.js';
import type { Entry } from '../server/leaderboard.js';
import { ask, download } from './api.js';
import { callOut, element, fillList, formatTime, updateHud, write } from './hud.js';
import { courseFile, playOnline, playSolo, type Session, watchReplay } from './sessions.js';
import { Stage } from './stage.js';

/** Seconds. After a longer frame, the game slows down instead of leaping ahead. */
const LONGEST_FRAME = 0.25;

export let session: Session | undefined;
let rematch = (): Promise<Session> => playSolo(getName(), SEATS - 1);
let [isReady, isStarting, isSubmitted] = [false, false, false];
/** Whom one who is not racing watches. */
let watched: number | undefined;

const stage = new Stage(element<HTMLCanvasElement>('view'), element('labels'));
const loaded = courseFile.then((file) => stage.load(file));
const controls = new Controls(element('view'), {
  buttons: { dash: { keys: ['ShiftLeft', 'KeyE'], pad: 2, label: 'Dash' } },
  moves: { crouch: {}, drop: {} },
  // So that a gamepad needs no mouse.
  shortcuts: [
    { keys: ['KeyR'], pad: 9, onPress: pressMainButton },
    { pad: 8, onPress: showMenu },
  ],
});
const getName = (): string => element<HTMLInputElement>('name').value;
const report = (error: unknown): void => write('message', error instanceof Error ? error.message : String(error));

function pressMainButton(): void {
  document.querySelector<HTMLElement>('.card:not([hidden]) .main:not([hidden])')?.click();
}

function showParty(): void {
  write('online', location.hash ? 'Join the party' : 'Race your friends');
  element('spectate').hidden = !location.hash;
}

async function showBoard(): Promise<void> {
  const best: Entry[] = await (await ask('runs')).json();
  const rows = best.map(({ name, time }): [string, string] => [name, formatTime(time)]);
  fillList('board', rows);
}

function showMenu(): void {
  session?.close?.();
  session = undefined;
  document.exitPointerLock?.();
  document.body.dataset.screen = 'menu';
  for (const id of ['menu', 'lobby', 'results']) element(id).hidden = id !== 'menu';
  // With no server, there is no leaderboard to show.
  showBoard().catch(() => fillList('board', []));
}

async function start(open: () => Promise<Session>): Promise<void> {
  if (isStarting) return;
  isStarting = true;
  try {
    write('message', 'Loading…');
    await loaded;
    const next = await open();
    session?.close?.();
    session = next;
    if (next.kind !== 'replay') rematch = open;
    [isReady, isSubmitted, watched] = [next.kind !== 'online', next.kind !== 'trial', undefined];
    stage.show(next);
    controls.forgetTaps();
    write('message', '');
    element('menu').hidden = true;
    document.body.dataset.screen = next.kind;
  } finally {
    isStarting = false;
  }
}

function joinParty(spectator: boolean): Promise<void> {
  location.hash ||= crypto.getRandomValues(new Uint32Array(2)).join('-');
  element<HTMLInputElement>('link').value = location.href;
  return start(() => playOnline(getName(), location.hash.slice(1), spectator));
}

async function submit(finished: Session): Promise<void> {
  write('message', 'Verifying your run…');
  const body = (await finished.getReplay()).slice();
  const response = await ask(`runs?${new URLSearchParams({ name: getName() })}`, { method: 'POST', body });
  const { time, place } = await response.json();
  const outcome = place ? `takes place ${place} on the leaderboard` : 'is not among the best';
  write('message', `Your ${formatTime(time)} is verified, and ${outcome}.`);
}

const actions: Record<string, () => unknown> = {
  bots: () => start(() => playSolo(getName(), SEATS - 1)),
  // With no server, or no best run yet, there is no ghost.
  trial: () => start(async () => playSolo(getName(), 0, await download('runs/best').catch(() => undefined))),
  online: () => joinParty(false),
  spectate: () => joinParty(true),
  again: () => start(rematch),
  leave() {
    write('message', '');
    showMenu();
  },
  open: () => element('file').click(),
  link: () => element<HTMLInputElement>('link').select(),
  ready() {
    isReady = true;
  },
  next() {
    const ids = session?.course.world.get_characters().map(({ id }) => id) ?? [];
    watched = ids[(ids.indexOf(watched ?? 0) + 1) % ids.length];
  },
  async watch() {
    const replay = await session?.getReplay();
    if (replay) await start(() => watchReplay(replay));
  },
  async save() {
    const href = URL.createObjectURL(new Blob([(await session?.getReplay())?.slice() ?? '']));
    Object.assign(document.createElement('a'), { href, download: 'race.match' }).click();
  },
};
for (const [id, action] of Object.entries(actions))
  element(id).onclick = () => Promise.resolve().then(action).catch(report);

element<HTMLInputElement>('file').onchange = ({ target }) => {
  const input = target as HTMLInputElement;
  const [file] = input.files ?? [];
  // Or else the same file could not be chosen again.
  input.value = '';
  if (file) start(async () => watchReplay(new Uint8Array(await file.arrayBuffer()))).catch(report);
};

function play(current: Session, seconds: number): void {
  const look = controls.poll(seconds);
  const { alpha, events } = current.advance(seconds, () => {
    const intent = controls.read(stage.getYaw());
    return { ...intent, buttons: { ...intent.buttons, ready: isReady } };
  });
  const [{ world }, me] = [current.course, current.getRacer()];
  for (const event of events) if ('character' in event && event.character === me?.id) callOut(event.type);
  stage.update(current, world.get_character(watched ?? 0) ?? me ?? getStandings(world)[0], look, seconds, alpha);
  updateHud(current);
  if (isSubmitted || !current.isOver() || !me?.data.time) return;
  isSubmitted = true;
  submit(current).catch(report);
}

let last: number | undefined;
function onFrame(now: number): void {
  requestAnimationFrame(onFrame);
  const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
  last = now;
  try {
    if (session) play(session, seconds);
    else controls.poll(seconds);
  } catch (error) {
    report(error);
    showMenu();
  }
  stage.render();
}

addEventListener('hashchange', showParty);
showParty();
loaded.catch(report);
showMenu();
requestAnimationFrame(onFrame);
