/** An element of index.html. */
export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element '${id}'.`);
  return found as Kind;
}

/** A clicked button lets go of the focus, or the next jump would press it again. */
export function onPress(button: HTMLElement, action: () => void): void {
  button.addEventListener('click', (event) => {
    if (event.detail > 0) button.blur();
    action();
  });
}

/** Shows a line of plain text until the next one, or none. */
export function say(text: string, hasFailed = false): void {
  const message = element('message');
  message.textContent = text;
  message.hidden = text === '';
  message.classList.toggle('failed', hasFailed);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
