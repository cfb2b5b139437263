// Everyone whom Caraka serves: the entries of `people`, the ids in each channel's `allowFrom`, and the terminal's user.
import { actorOf } from '../base/actor.ts';
import type { Standing } from './rights.ts';
import { type Config, TERMINAL_USER } from './schema.ts';

/** A person's id on one channel. `channel` is the channel's name on the wire, such as `channel-terminal`. */
export interface Account {
  channel: string;
  id: string;
}

export interface Person extends Standing {
  /** The name in `people`. Someone who has no entry there is named as the audit log names their id. */
  name: string;
  hasEntry: boolean;
  /** At most one on each channel. */
  accounts: Account[];
  /** The channel, by its name on the wire, on which the person must also confirm a high-stakes decision. */
  confirmOn?: string;
}

export const TERMINAL_ACCOUNT: Account = { channel: 'channel-terminal', id: TERMINAL_USER };

export const accountOn = (person: Person | undefined, channel: string) =>
  person?.accounts.find((account) => account.channel === channel);

const personWithoutEntry = (account: Account, role: Person['role']): Person => ({
  name: actorOf(account.channel, account.id),
  hasEntry: false,
  role,
  accounts: [account],
});

/**
 * Lists everyone, with the terminal's user last. In `allowFrom`, the first id is an operator and the others are members,
 * unless `people` has that id.
 */
export function peopleOf({ people = [], channels }: Pick<Config, 'people' | 'channels'>): Person[] {
  const withEntries = people.map(({ ids, confirmOn, ...entry }) => ({
    ...entry,
    hasEntry: true,
    accounts: Object.entries(ids).flatMap(([name, id]) => (channels[name] ? { channel: `channel-${name}`, id } : [])),
    confirmOn: confirmOn && `channel-${confirmOn}`,
  }));
  const withoutEntries = Object.entries(channels).flatMap(([name, { allowFrom }]) =>
    [...new Set(allowFrom)].flatMap((id, index) =>
      people.some(({ ids }) => ids[name] === id)
        ? []
        : personWithoutEntry({ channel: `channel-${name}`, id }, index ? 'member' : 'operator'),
    ),
  );
  return [...withEntries, ...withoutEntries, personWithoutEntry(TERMINAL_ACCOUNT, 'operator')];
}

/** Everyone, in the order of `peopleOf`, and each person by the audit log's name for any of their ids. */
export function rosterOf(config: Config) {
  const all = peopleOf(config);
  const entries = all.flatMap((person) =>
    person.accounts.map(({ channel, id }) => [actorOf(channel, id), person] as const),
  );
  return { all, byActor: new Map(entries) };
}
export type Roster = ReturnType<typeof rosterOf>;

/** The ids that a channel serves. `name` is the key of the channel's section in the config. */
export const idsServedOn = (config: Pick<Config, 'people' | 'channels'>, name: string) =>
  peopleOf(config).flatMap((person) => accountOn(person, `channel-${name}`)?.id ?? []);
