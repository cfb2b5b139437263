// Takes messages to the gateway by way of the journal, so that a crash loses none.
import type { Say } from '../../../shared/channel-kit/channel.ts';
import type { Home } from '../../../shared/base/home.ts';
import type { Log } from '../../../shared/runtime/log.ts';
import { openJournal } from './journal.ts';
import type { Heard } from '../said.ts';

/** Passes on what an earlier process left, and returns how to pass on more. */
export function startRelay(home: Home, say: Say, log: Log) {
  const journal = openJournal(home);

  async function pass(entry: number | undefined, read: () => Heard) {
    try {
      const { fact, id } = read();
      await say(fact, id);
    } catch (error) {
      log.error('message skipped', { error });
    }
    if (entry !== undefined) journal.remove(entry);
  }

  for (const entry of journal.left) void pass(entry, () => journal.read(entry));

  return (heard: Heard) => {
    let entry: number | undefined;
    try {
      entry = journal.add(heard);
    } catch (error) {
      // The gateway may well take it all the same.
      log.error('journal not written', { error });
    }
    void pass(entry, () => heard);
  };
}
