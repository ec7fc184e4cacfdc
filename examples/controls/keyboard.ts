import type { Binding, Hold } from './types.js';

const NUMBER_BOX = 'input[type="number"], input[inputmode="decimal"]';
const TEXT_BOX = 'textarea, input:not([type="checkbox"], [type="radio"], [type="range"], [type="file"])';

/**
 * Whether the focused element needs a key for itself. A button, list or slider keeps the focus long after it was used,
 * so it gets keys only while the player is going round the page with Tab.
 */
function isForPage({ target, code }: KeyboardEvent, isTabbing: boolean): boolean {
  if (!(target instanceof Element) || target === document.body) return false;
  if (target.matches(NUMBER_BOX)) return !/^(Key|Space)/.test(code);
  return target.matches(TEXT_BOX) || (isTabbing && /^(Space|Arrow|Page|Shift)/.test(code));
}

/** `onUse` is called for each key that goes to the game. */
export function listenToKeyboard(bindings: readonly Binding[], hold: Hold, onUse: () => void): void {
  const boundTo = (code: string): Binding[] => bindings.filter(({ keys }) => keys?.includes(code));
  let isTabbing = false;
  const onKeyDown = (event: KeyboardEvent): void => {
    isTabbing ||= event.code === 'Tab';
    const bound = boundTo(event.code);
    if (bound.length === 0 || event.ctrlKey || event.metaKey || event.altKey || isForPage(event, isTabbing)) return;
    event.preventDefault();
    event.stopPropagation();
    // Shift may be the start of Shift+Tab.
    if (event.key !== 'Shift') (document.activeElement as HTMLElement | null)?.blur();
    onUse();
    for (const binding of bound) hold(binding, event.code, true);
  };
  const onKeyUp = ({ code }: KeyboardEvent): void => {
    for (const binding of boundTo(code)) hold(binding, code, false);
  };
  const stopTabbing = (): void => {
    isTabbing = false;
  };
  // On the way down to their targets, since some widgets let no key come back up.
  addEventListener('keydown', onKeyDown, { capture: true });
  addEventListener('keyup', onKeyUp, { capture: true });
  for (const type of ['pointerdown', 'click']) addEventListener(type, stopTabbing, { capture: true });
}
