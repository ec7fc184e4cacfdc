import { Playground } from './playground.js';
import { listenForFiles } from './ui/dropping.js';
import { element, onPress, reasonOf, say } from './ui/page.js';

/** On a small screen there is room for one of these at a time, and each has a button. */
const SHEETS = ['settings', 'figures'];

function toggleSheet(name: string): void {
  const { dataset } = document.body;
  dataset.sheet = dataset.sheet === name ? '' : name;
  for (const sheet of SHEETS) element(sheet).ariaPressed = String(sheet === dataset.sheet);
  // A list that was hidden has lost its place.
  document.querySelector('#stations [aria-pressed="true"]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

function connectPage(playground: Playground): void {
  onPress('course', () => playground.playCourse());
  onPress('split', () => playground.playSplit());
  onPress('message', () => say(''));
  onPress('record', () => playground.toggleRecording());
  for (const sheet of SHEETS) onPress(sheet, () => toggleSheet(sheet));
  element('join').addEventListener('submit', (event) => {
    event.preventDefault();
    element('address').blur();
    element('join').hidePopover();
    playground.playOnline(element<HTMLInputElement>('address').value.trim());
  });
  listenForFiles((files) => playground.openFiles(files));
}

function run(playground: Playground): void {
  let last: number | undefined;
  function onFrame(now: number): void {
    requestAnimationFrame(onFrame);
    playground.frame((now - (last ?? now)) / 1000);
    last = now;
  }
  requestAnimationFrame(onFrame);
}

try {
  const isLowQuality = new URLSearchParams(location.search).get('quality') === 'low';
  const playground = new Playground(element<HTMLCanvasElement>('view'), isLowQuality);
  connectPage(playground);
  playground.playCourse();
  run(playground);
} catch (error) {
  say(`The playground cannot start. It needs WebGL 2. ${reasonOf(error)}`, true);
}
