// What both ends must agree on. `docs/internals/formats.md` has the bytes of each packet.

/** The first byte of every packet. It rises when a packet's layout, a limit here or the default steering changes. */
export const PROTOCOL_VERSION = 2;

/**
 * The second byte. `Close` keeps its number and layout in every version, so that a refusal can always be read.
 * `Request` keeps its number and its first field, the rules version, so that a refusal can always name that.
 */
export const PacketKind = {
  Close: 0,
  Request: 1,
  Inputs: 2,
  Frames: 3,
  Piece: 4,
  Receipt: 5,
  Paused: 6,
  Order: 7,
} as const;

/** Bytes. It fits one datagram on any path. */
export const MAX_PACKET_BYTES = 1200;
/** Bytes of a packet's contents, which leaves room for the longest header. */
export const PAYLOAD_BYTES = 1140;
/** Bytes. Half a second of inputs that change on every tick must fit one packet. */
export const MAX_INPUT_BYTES = 32;
/** Two bytes of an input hold them. */
export const MAX_BUTTONS = 16;
/** Letters. The names of all buttons fit a greeting. */
export const MAX_BUTTON_NAME = 32;
/** Bytes of one command, and of those that share a tick. They leave room in its packet for the inputs. */
export const MAX_COMMAND_BYTES = 1024;
/** Bytes. Enough for a name and a few choices. */
export const MAX_JOIN_BYTES = 256;
/** Bytes. A receipt has a bit for each piece, and must fit a packet. */
export const MAX_STATE_BYTES = 8_388_608;

/** Seconds. No client sends input further past the newest tick it has heard of, so more is proof of a fault. */
export const MAX_LEAD_SECONDS = 2;
/** Seconds for which the host keeps frames. A client that is further behind takes a whole state instead. */
export const KEPT_FRAME_SECONDS = 10;
/** Seconds that a state may take to arrive. Its client has to keep every frame meanwhile, and then to run them. */
export const MAX_TRANSFER_SECONDS = 300;
/** Seconds without an answer, after which packets go out only now and then: they may be piling up somewhere. */
export const QUIET_SECONDS = 1;
export const QUIET_INTERVAL_SECONDS = 0.25;

/** Times on the wire count this many parts to a tick. */
export const TICK_PARTS = 16;
