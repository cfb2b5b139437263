// Forwards messages to the gateway, saving each in the journal first so that a crash loses none.

import type { Home } from '../../../shared/base/home.ts';
import type { Say } from '../../../shared/channel-kit/channel.ts';
import type { Log } from '../../../shared/runtime/log.ts';
import type { InboundEvent } from '../inbound.ts';
import { openJournal } from './journal.ts';

/**
 * Forwards the entries that an earlier process left in the journal, and returns a function that forwards new events.
 */
export function startRelay(home: Home, journalKey: Buffer, say: Say, log: Log) {
  const journal = openJournal(home, journalKey);

  async function forward(entryNumber: number | undefined, readEvent: () => InboundEvent) {
    try {
      const { fact, id } = readEvent();
      await say(fact, id);
    } catch (error) {
      log.error('message skipped', { error });
    }
    if (entryNumber !== undefined) journal.remove(entryNumber);
  }

  for (const entryNumber of journal.undelivered) void forward(entryNumber, () => journal.read(entryNumber));

  return (event: InboundEvent) => {
    let entryNumber: number | undefined;
    try {
      entryNumber = journal.add(event);
    } catch (error) {
      // Forward the event anyway: the journal matters only if this process crashes.
      log.error('journal not written', { error });
    }
    void forward(entryNumber, () => event);
  };
}
