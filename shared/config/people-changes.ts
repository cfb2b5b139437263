// Finds the changes of `people` and `allowFrom` that give someone more rights. It compares the people that result, so
// it also sees an id that is promoted because another was taken out.
import { channelNameOf } from '../base/actor.ts';
import { accountOn, type Person, peopleOf } from './people.ts';
import { ROLES } from './rights.ts';
import type { Config } from './schema.ts';

/** Who the person was before: the entry with their name, or else their id in the short form. */
function findEarlierSelf(earlierPeople: Person[], { name, accounts }: Person) {
  const [account] = accounts;
  return (
    earlierPeople.find((old) => old.name === name) ??
    earlierPeople.find((old) => !old.hasEntry && account && accountOn(old, account.channel)?.id === account.id)
  );
}

function widenedKeys(old: Person, { role, workspaces, confirmOn, accounts }: Person) {
  const newAccounts = accounts.filter(({ channel, id }) => accountOn(old, channel)?.id !== id);
  const keepsLimit = !old.workspaces || workspaces?.every((slug) => old.workspaces?.includes(slug));
  return [
    ...(ROLES.indexOf(role) < ROLES.indexOf(old.role) ? ['role'] : []),
    ...newAccounts.map(({ channel }) => channelNameOf(channel)),
    ...(keepsLimit ? [] : ['workspaces']),
    ...(old.confirmOn && old.confirmOn !== confirmOn ? ['confirmOn'] : []),
  ];
}

/** Names the widened settings, such as `people.intern.role`. A new person is named as a whole. */
export function sensitiveChangesOfPeople(before: Config, after: Config) {
  const earlierPeople = peopleOf(before);
  const names = peopleOf(after).flatMap((person) => {
    const old = findEarlierSelf(earlierPeople, person);
    const keys = old && widenedKeys(old, person);
    if (keys?.length === 0) return [];
    if (person.hasEntry) return keys?.map((key) => `people.${person.name}.${key}`) ?? `people.${person.name}`;
    // A new channel is named as a whole by the caller.
    const sections = person.accounts.map(({ channel }) => channelNameOf(channel));
    return sections.filter((section) => before.channels[section]).map((section) => `${section}.allowFrom`);
  });
  return [...new Set(names)];
}
