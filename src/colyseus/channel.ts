/** The Colyseus message type that carries Surefoot's packets. It takes one byte, and leaves every name to the game. */
export const CHANNEL = 83;
