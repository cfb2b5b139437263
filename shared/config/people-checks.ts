// Finds what is wrong in `people`, and in the settings that name people. The schema cannot, since it checks one value
// at a time.
import { channelNameOf } from '../base/actor.ts';
import type { KeyPath } from './issues.ts';
import { machineWorkspacesIn, slugsInConfig } from './machines.ts';
import { idsServedOn, type Person, peopleOf, TERMINAL_ACCOUNT } from './people.ts';
import { may } from './rights.ts';
import type { Config, PersonEntry, Workspace } from './schema.ts';
import type { RuleName } from './texts.ts';

/** The path of a setting, and the rule that it breaks. */
type Fault = [path: KeyPath, rule: RuleName];

function* faultsOfEntry(config: Config, entry: PersonEntry, earlierEntries: PersonEntry[]): Generator<Fault> {
  const { name, ids, workspaces = [], confirmOn } = entry;
  if (earlierEntries.some((earlier) => earlier.name.toLowerCase() === name.toLowerCase()))
    yield [['name'], 'duplicateName'];
  if (!Object.keys(ids).length) yield [[], 'personWithoutId'];
  for (const [channel, id] of Object.entries(ids))
    if (earlierEntries.some((earlier) => earlier.ids[channel] === id)) yield [[channel], 'duplicateId'];
  for (const [index, slug] of workspaces.entries())
    if (!slugsInConfig(config).includes(slug)) yield [['workspaces', index], 'unknownWorkspace'];
  if (!confirmOn) return;
  const votingChannels = Object.keys(ids).filter(
    (channel) => config.channels[channel] && config.channels[channel].modes[ids[channel] ?? ''] !== 'read-only',
  );
  if (!may(entry, 'approve')) yield [['confirmOn'], 'confirmOnWithoutCards'];
  else if (!votingChannels.includes(confirmOn) || votingChannels.length < 2)
    yield [['confirmOn'], 'confirmOnWithoutIds'];
}

function* faultsOfWorkspace(
  config: Config,
  people: Person[],
  settings: Pick<Workspace, 'slug' | 'secondApproval' | 'escalateTo'>,
): Generator<Fault> {
  const { slug: workspace, secondApproval, escalateTo = [] } = settings;
  const mayApproveFromChat = (person: Person) =>
    person.accounts.some(({ channel, id }) => {
      const section = config.channels[channelNameOf(channel)];
      return (
        channel !== TERMINAL_ACCOUNT.channel &&
        may(person, 'approve', { workspace, isReadOnly: section?.modes[id] === 'read-only' })
      );
    });
  const personNamed = (name: string) => people.find((person) => person.hasEntry && person.name === name);

  for (const [index, name] of escalateTo.entries()) {
    const person = personNamed(name);
    if (!may(person, 'read', { workspace })) yield [['escalateTo', index], person ? 'mayNotSee' : 'unknownPerson'];
  }
  for (const [index, name] of (secondApproval ?? []).entries()) {
    const person = personNamed(name);
    if (!person || !mayApproveFromChat(person))
      yield [['secondApproval', index], person ? 'mayNotApprove' : 'unknownPerson'];
  }
  if (secondApproval && people.filter(mayApproveFromChat).length < 2) yield [['secondApproval'], 'tooFewApprovers'];
}

export function* faultsAboutPeople(config: Config): Generator<Fault> {
  const { people: entries = [], workspaces, channels } = config;
  for (const name of Object.keys(channels))
    if (!idsServedOn(config, name).length) yield [[name, 'allowFrom'], 'senders'];
  for (const [index, entry] of entries.entries())
    for (const [path, rule] of faultsOfEntry(config, entry, entries.slice(0, index)))
      yield [['people', index, ...path], rule];
  const people = peopleOf(config);
  for (const [index, workspace] of workspaces.entries())
    for (const [path, rule] of faultsOfWorkspace(config, people, workspace))
      yield [['workspaces', index, ...path], rule];
  const seenSlugs = workspaces.map(({ slug }) => slug.toLowerCase());
  for (const workspace of machineWorkspacesIn(config)) {
    const { machine, slug } = workspace;
    if (seenSlugs.includes(slug.toLowerCase())) yield [['machines', machine, slug], 'duplicateSlug'];
    seenSlugs.push(slug.toLowerCase());
    for (const [path, rule] of faultsOfWorkspace(config, people, workspace))
      yield [['machines', machine, slug, ...path], rule];
  }
}
