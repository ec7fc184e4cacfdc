/** By name. Each loads its own code, so that one measurement's process holds none of another's. */
export const NET_MEASUREMENTS: Readonly<Record<string, () => Promise<string>>> = {
  rollback: async () => (await import('./rollback.js')).measureRollback(),
  rooms: async () => (await import('./rooms.js')).measureRooms(false),
  'recorded-rooms': async () => (await import('./rooms.js')).measureRooms(true),
  'long-match': async () => (await import('./long-match.js')).measureLongMatch(),
};
