// Matches WhatsApp's ids for people to the numbers that the config serves.

import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import type { ServedIds } from '../../shared/channel-kit/served.ts';
import { statePath } from './manifest.ts';

/** Converts a WhatsApp id to the phone number as people write it. The two differ in Brazil, Mexico and Argentina. */
export const toPhoneNumber = (id: string) =>
  id
    // Brazilian mobile numbers gained a leading 9, which older ids lack. Landlines, which begin with 2 to 5, did not.
    .replace(/^(55\d\d)([6-9]\d{7})$/, (_, area, number) => `${area}9${number}`)
    // A WhatsApp id has an extra digit after the country code, which is removed: 1 in Mexico, 9 in Argentina.
    .replace(/^521(\d{10})$/, '52$1')
    .replace(/^549(\d{10})$/, '54$1');

const COUNTRY_CODES_WITH_DIFFERING_IDS = /^5[245]/;

export function openContacts(home: Home, servedNumbers: ServedIds) {
  const path = statePath(home, 'contacts');
  /** Maps the id of each allowed person who has sent a message to their number in the config. */
  const numberById = new Map(readJsonFile<[string, string][]>(path));

  function rememberId(id: string, number: string) {
    if (!servedNumbers().includes(number) || numberById.get(id) === number) return;
    numberById.set(id, number);
    try {
      writeAtomically(path, JSON.stringify([...numberById]));
    } catch {
      // Ignore a failed write, such as on a full disk, so that the incoming message is still handled. The sender's id
      // is learned again from their next message.
    }
  }

  /**
   * Whether a known sender has exactly this phone number as their WhatsApp id. If so, another id that merely converts
   * to this number belongs to somebody else.
   */
  const isUsedAsId = (number: string) => numberById.get(number) === number;

  /** The number in the config that this id belongs to, or the id itself if there is none. */
  function listedAs(id: string) {
    const phoneNumber = toPhoneNumber(id);
    if (phoneNumber === id) return id;
    const served = servedNumbers();
    return served.includes(phoneNumber) && !served.includes(id) && !isUsedAsId(phoneNumber) ? phoneNumber : id;
  }

  return {
    listedAs,

    /** Like `listedAs`, and also remembers the sender's ids. `userId` is the Cloud API's own id for the sender. */
    recognise(id: string, userId?: string) {
      const number = listedAs(id);
      if (COUNTRY_CODES_WITH_DIFFERING_IDS.test(id)) rememberId(id, number);
      if (userId) rememberId(userId, number);
      return number;
    },

    /**
     * Returns the phone number for a Cloud API user id, because Meta may omit the number of a sender who has a
     * username. An unknown id is returned as `user:<id>`, which can never match a phone number.
     */
    numberOfUser: (userId = '') => (/^\d*$/.test(userId) ? undefined : numberById.get(userId)) ?? `user:${userId}`,

    /** The WhatsApp id to send to: the one learned from this number's messages, or else the number itself. */
    idOf(number: string) {
      if (isUsedAsId(number)) return number;
      return [...numberById.keys()].find((id) => listedAs(id) === number) ?? number;
    },
  };
}
export type Contacts = ReturnType<typeof openContacts>;
