/** An element of index.html. */
export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element '${id}'.`);
  return found as Kind;
}

export function onPress(id: string, action: () => void): void {
  element(id).addEventListener('click', action);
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
