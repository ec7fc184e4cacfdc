// The caller's code runs in the middle of a match's own work. Whatever it throws, that work must be finished.

/** Takes an error that has no caller to go to. It never throws. */
export type Report = (error: unknown) => void;

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** Passes a result on. If it is a promise, its rejection is handled, since Node would end the process for it. */
export function watch<Result>(result: Result, onRejection: Report): Result {
  if (isPromise(result)) result.then(undefined, onRejection);
  return result;
}

/** Gives `onError` what the callback throws, or rejects with. */
export function callSafely(callback: () => unknown, onError: Report): void {
  try {
    watch(callback(), onError);
  } catch (error) {
    onError(error);
  }
}

function logToConsole(...errors: unknown[]): void {
  console.error('surefoot:', ...errors);
}

/** Reports to an `on_error`. If there is none, or it fails in its turn, `log` gets the errors. */
export function reportTo(onError: ((error: unknown) => unknown) | undefined, log = logToConsole): Report {
  if (!onError) return (error) => log(error);
  return (error) =>
    callSafely(
      () => onError(error),
      (failure) => log(error, failure),
    );
}
