/** Asks the server that the page came from. A refusal throws, with the server's reason. */
export async function ask(path: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(path, request).catch(() => undefined);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => undefined);
  throw new Error(refusal?.reason ?? 'The server has no answer. Is npm run race running?');
}

export async function download(path: string): Promise<Uint8Array> {
  return new Uint8Array(await (await ask(path)).arrayBuffer());
}
