// What a session's agent has seen already, and is not told again.
import type { Gateway } from '../gateway.ts';

/** A long session knows thousands, which cost far less as one row than as a row each. */
export function knownIn(gw: Gateway, session: string) {
  const known = gw.db.get<{ items: string }>`
    SELECT json_group_array(item) AS items FROM sessionMemories WHERE session = ${session}`;
  return new Set<number>(JSON.parse(known?.items ?? '[]'));
}

/** The agent has lost the conversation, and with it all that it was reminded of. */
export function forgetSession(gw: Gateway, session: string) {
  gw.db.run`DELETE FROM sessionMemories WHERE session = ${session}`;
}

export function markKnown(gw: Gateway, session: string, item: number) {
  gw.db.run`INSERT OR IGNORE INTO sessionMemories VALUES (${session}, ${item})`;
}
