import { STATIONS } from './course/stations.js';
import { Playground } from './playground.js';
import { listenForFiles } from './ui/dropping.js';
import { element, onPress, reasonOf, say } from './ui/page.js';

function connectPage(playground: Playground): void {
  onPress(element('course'), () => playground.playCourse());
  onPress(element('split'), () => playground.playSplit());
  onPress(element('message'), () => say(''));
  onPress(element('record'), () => playground.toggleRecording());
  element('join').addEventListener('submit', (event) => {
    event.preventDefault();
    element('join').hidePopover();
    element('online').blur();
    playground.playOnline(element<HTMLInputElement>('address').value.trim());
  });
  listenForFiles((files) => playground.openFiles(files));
  for (const [station, { name }] of STATIONS.entries()) {
    const button = Object.assign(document.createElement('button'), { type: 'button' });
    button.append(Object.assign(document.createElement('kbd'), { textContent: station }), name);
    onPress(button, () => playground.goTo(station));
    element('stations').append(button);
  }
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
