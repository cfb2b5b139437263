// `caraka people list`: everyone in the config, and the invitations that are under way.
import { existsSync } from 'node:fs';
import { CHANNELS } from '../../services/channels.ts';
import { actorOf } from '../../shared/base/actor.ts';
import { columns, print } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { entryNamed } from '../../shared/config/additions.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { peopleOf, TERMINAL_ACCOUNT } from '../../shared/config/people.ts';
import type { Config } from '../../shared/config/schema.ts';
import { inviteeOf } from '../../shared/schema/invitations.ts';
import type { Row } from '../../shared/schema/rows.ts';
import { readDatabase } from '../common/database.ts';
import { peopleTexts } from './texts.ts';

/** Everyone on a chat app. Someone who is only in `allowFrom` has no name. Ids are given as `channel:id`. */
export const describePeople = (config: Config) =>
  peopleOf(config)
    .filter(({ accounts }) => accounts[0]?.channel !== TERMINAL_ACCOUNT.channel)
    .map(({ name, role, workspaces, accounts }) => {
      const entry = entryNamed(config, name);
      // An entry may also have ids on channels that are not set up.
      const ids = entry ? Object.entries(entry.ids) : accounts.map(({ channel, id }) => [channel, id] as const);
      return {
        name: entry?.name ?? null,
        role,
        ids: ids.map(([channel, id]) => actorOf(channel, id)),
        workspaces: workspaces ?? null,
        confirmOn: entry?.confirmOn ?? null,
      };
    });

export async function readInvitations(context: Context) {
  if (!existsSync(context.home.database)) return [];
  const rows = await readDatabase(context, (database) => {
    // A database from an older release has no such table until the gateway has started.
    if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'invitations'").get()) return [];
    return database
      .prepare<[number], Row<'invitations'>>('SELECT * FROM invitations WHERE expiresAt > ? ORDER BY expiresAt')
      .all(Date.now());
  });
  return rows.map((row) => {
    const { name, role = null, workspaces = null } = inviteeOf(row);
    return { name, role, workspaces, state: row.state, expiresAt: new Date(row.expiresAt).toISOString() };
  });
}

export async function listPeople(context: Context, { json = false }) {
  const texts = peopleTexts[context.language];
  const config = loadConfig(context.home, CHANNELS);
  const people = describePeople(config);
  const invitations = await readInvitations(context);
  if (json) return print(JSON.stringify({ people, invitations }, null, 2));
  if (!people.length) return print(texts.nobody);

  const limitOf = (workspaces?: string[] | null) => workspaces?.join(', ') ?? texts.all;
  const personRows = people.map(({ name, role, ids, workspaces, confirmOn }) => [
    name ?? '(allowFrom)',
    role,
    ids.join(', '),
    limitOf(workspaces),
    confirmOn ?? '-',
  ]);
  print(columns([texts.personColumns, ...personRows]).join('\n'));
  if (!invitations.length) return;
  const invitationRows = invitations.map((invitation) => {
    const { role, workspaces } = entryNamed(config, invitation.name) ?? invitation;
    const expiry = new Date(invitation.expiresAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
    return [invitation.name, role ?? '-', limitOf(workspaces), texts.awaited[invitation.state] ?? '', expiry];
  });
  print(`\n${columns([texts.invitationColumns, ...invitationRows]).join('\n')}`);
}
