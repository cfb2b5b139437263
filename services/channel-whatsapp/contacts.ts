// Matches WhatsApp's ids for people to the numbers in `allowFrom`.
import { readRecord, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import { pathInHome } from './manifest.ts';

/** The number that an id is written as. Both forms are the same phone line. */
export const writtenForm = (id: string) =>
  id
    // Brazil put a 9 before its mobile numbers, which older ids lack. A landline begins with 2 to 5.
    .replace(/^(55\d\d)([6-9]\d{7})$/, (_, area, number) => `${area}9${number}`)
    // Ids have a mobile prefix after the country code: 1 in Mexico, 9 in Argentina.
    .replace(/^521(\d{10})$/, '52$1')
    .replace(/^549(\d{10})$/, '54$1');

const MAY_DIFFER = /^5[245]/;

export function openContacts(home: Home, allowFrom: string[]) {
  const path = pathInHome(home, 'contacts');
  /** The listed number for each id that has written. */
  const numbers = new Map(readRecord<[string, string][]>(path));

  function learn(id: string, number: string) {
    if (!allowFrom.includes(number) || numbers.get(id) === number) return;
    numbers.set(id, number);
    try {
      writeAtomically(path, JSON.stringify([...numbers]));
    } catch {
      // A full disk must not cost the message. After a restart, the sender's next one shows the id again.
    }
  }

  /** Whether somebody has written with exactly this number as their id. No other id can then stand for it. */
  const isOwnId = (number: string) => numbers.get(number) === number;

  /** The entry of `allowFrom` that means this id, or else the id itself. */
  function listedAs(id: string) {
    const written = writtenForm(id);
    return allowFrom.includes(written) && !allowFrom.includes(id) && !isOwnId(written) ? written : id;
  }

  return {
    listedAs,

    /** As `listedAs`, for a message's sender, whose ids it remembers. `userId` is Meta's id for them. */
    recognise(id: string, userId?: string) {
      const number = listedAs(id);
      if (MAY_DIFFER.test(id)) learn(id, number);
      if (userId) learn(userId, number);
      return number;
    },

    /** Meta may leave out the number of someone with a username. The prefix keeps their id from passing for one. */
    numberOfUser: (userId = '') => (/^\d*$/.test(userId) ? undefined : numbers.get(userId)) ?? `user:${userId}`,

    /** The id to write to, as far as a message from this number has shown it. */
    idOf(number: string) {
      if (isOwnId(number)) return number;
      return [...numbers.keys()].find((id) => listedAs(id) === number) ?? number;
    },
  };
}
export type Contacts = ReturnType<typeof openContacts>;
