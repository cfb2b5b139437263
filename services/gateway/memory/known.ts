// What a session's agent has seen already, and is not told again.
import type { Gateway } from '../gateway.ts';

export const knownIn = (gw: Gateway, session: string) =>
  new Set(
    gw.db.all<{ item: number }>`SELECT item FROM sessionMemories WHERE session = ${session}`.map(({ item }) => item),
  );

/** The agent has lost the conversation, and with it all that it was reminded of. */
export function forgetSession(gw: Gateway, session: string) {
  gw.db.run`DELETE FROM sessionMemories WHERE session = ${session}`;
}

export function markKnown(gw: Gateway, session: string, item: number) {
  gw.db.run`INSERT OR IGNORE INTO sessionMemories VALUES (${session}, ${item})`;
}
