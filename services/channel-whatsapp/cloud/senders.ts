// Who sent a message. Meta may leave out the number of someone with a username, and give only their user id.
import { readRecord, writeAtomically } from '../../../shared/files.ts';
import type { Home } from '../../../shared/home.ts';
import type { Contact, Message } from './incoming.ts';

export function createSenders(home: Home, allowFrom: string[]) {
  const path = home.whatsappUsers;
  const phones = new Map(readRecord<[string, string][]>(path));

  return function senderOf({ from, from_user_id }: Message, contacts: (Contact | undefined)[]) {
    const contact =
      contacts.find((it) => (from ? it?.wa_id === from : from_user_id && it?.user_id === from_user_id)) ??
      (!from && !from_user_id && contacts.length === 1 ? contacts[0] : undefined);
    const user = from_user_id ?? contact?.user_id;
    const phone = from ?? contact?.wa_id;
    if (user && phone && allowFrom.includes(phone) && phones.get(user) !== phone)
      writeAtomically(path, JSON.stringify([...phones.set(user, phone)]));
    // The prefix keeps a user id from ever passing for a number.
    const id = phone ?? phones.get(user ?? '') ?? `user:${user}`;
    return { id, name: contact?.profile?.name || id };
  };
}
