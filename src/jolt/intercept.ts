/** Told ahead of a call. What it returns is told the result afterwards. */
type Observer<Target> = (self: Target, values: readonly unknown[]) => (result: unknown) => void;

interface Interception {
  observers: Set<Observer<never>>;
  /** Absent if the target only inherited the method. */
  original: PropertyDescriptor | undefined;
}

const interceptionsOf = new WeakMap<object, Map<PropertyKey, Interception>>();

function wrap(target: object, name: PropertyKey, method: (...values: unknown[]) => unknown): Interception {
  const observers = new Set<Observer<never>>();
  const original = Object.getOwnPropertyDescriptor(target, name);
  function value(this: never, ...values: unknown[]): unknown {
    const endings = [...observers].map((observer) => observer(this, values));
    const result = method.apply(this, values);
    for (const ending of endings) ending(result);
    return result;
  }
  Object.defineProperty(target, name, { value, configurable: true, writable: true });
  return { observers, original };
}

/** Observes a method of an object or a prototype until the result is called. The last to stop puts the method back. */
export function intercept<Target extends object>(
  target: Target,
  name: PropertyKey,
  observer: Observer<Target>,
): () => void {
  const method = Reflect.get(target, name) as ((...values: unknown[]) => unknown) | undefined;
  // A custom build may leave methods out.
  if (!method) return () => {};
  const interceptions = interceptionsOf.get(target) ?? new Map<PropertyKey, Interception>();
  const interception = interceptions.get(name) ?? wrap(target, name, method);
  interceptionsOf.set(target, interceptions.set(name, interception));
  const { observers, original } = interception;
  observers.add(observer);
  return () => {
    if (!observers.delete(observer) || observers.size > 0) return;
    interceptions.delete(name);
    if (original) Object.defineProperty(target, name, original);
    else Reflect.deleteProperty(target, name);
  };
}
