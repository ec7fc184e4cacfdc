import { type ErrorCode, SurefootError } from 'surefoot';
import { expect } from 'vitest';

/** Lets a test pass what the types forbid. */
export const bad = (value: unknown): never => value as never;

function checkError(error: unknown, code?: ErrorCode, message?: string | RegExp): SurefootError {
  if (!(error instanceof SurefootError)) throw error;
  if (code && error.code !== code) expect.fail(`Wanted ${code}, got ${error.code}: ${error.message}`);
  if (message) expect(error.message).toMatch(message);
  if (!/^\P{C}{1,400}[.?]$/u.test(error.message))
    expect.fail(`Not one printable line: ${JSON.stringify(error.message)}`);
  return error;
}

export function expectRefusal(call: () => unknown, code?: ErrorCode, message?: string | RegExp): SurefootError {
  try {
    call();
  } catch (error) {
    return checkError(error, code, message);
  }
  return expect.fail(`Not refused: ${call}`);
}

export function expectRejection(
  promise: Promise<unknown>,
  code?: ErrorCode,
  message?: string | RegExp,
): Promise<SurefootError> {
  return promise.then(
    () => expect.fail('Not refused.'),
    (error) => checkError(error, code, message),
  );
}

/** The result, or `undefined` if the call was refused by name. Any other failure is thrown. */
export async function unlessRefused<Result>(call: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await call();
  } catch (error) {
    checkError(error);
    return undefined;
  }
}
