export const SECRET = 'the password is hunter2';

/** The ways in which a hook can fail with an error. */
export const FAULTS = {
  throws: (error: unknown): never => {
    throw error;
  },
  rejects: (error: unknown): never => Promise.reject(error) as never,
};

/** Lets promises settle. A rejection that nothing handles fails the run. */
export const settle = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));
