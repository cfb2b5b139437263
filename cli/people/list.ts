// `caraka people list`: everyone in the config, and the invitations that are under way.
import { existsSync } from 'node:fs';
import { CHANNELS } from '../../services/channels.ts';
import { actorOf } from '../../shared/base/actor.ts';
import { columns, print } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { entryNamed } from '../../shared/config/additions.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { peopleOf, rosterOf, TERMINAL_ACCOUNT } from '../../shared/config/people.ts';
import type { Config } from '../../shared/config/schema.ts';
import { inviteeOf } from '../../shared/schema/invitations.ts';
import type { Row, Table } from '../../shared/schema/rows.ts';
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

/** The people with this name, or else with this id. The id may lack its channel, or be written as a phone number. */
export function findPeople(config: Config, typed: string) {
  const people = describePeople(config);
  const namesakes = people.filter(({ name }) => name?.toLowerCase() === typed);
  const spellings = [typed, typed.replace(/[\s()+-]/g, '')];
  const isTyped = (account: string) => spellings.some((id) => `:${account.toLowerCase()}`.endsWith(`:${id}`));
  return namesakes.length ? namesakes : people.filter(({ ids }) => ids.some(isTyped));
}

/** A name or an id as it was typed, in the form that `findPeople` takes. */
export const normalizeTyped = (nameOrId: string) => nameOrId.trim().replace(/^@/, '').normalize().toLowerCase();

async function readRows<Name extends Table>(context: Context, table: Name) {
  if (!existsSync(context.home.database)) return [];
  return readDatabase(context, (database) => {
    // A database from an older release may lack the table until the gateway has started.
    if (!database.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(table)) return [];
    return database.prepare<[], Row<Name>>(`SELECT * FROM ${table}`).all();
  });
}

/** The accounts in the config whose new safety number waits for an operator. */
export async function readUnconfirmedAccounts(context: Context, config: Config) {
  const { byActor } = rosterOf(config);
  return (await readRows(context, 'unconfirmedAccounts')).flatMap(({ channel, id, safetyNumber }) => {
    const account = actorOf(channel, id);
    const person = byActor.get(account);
    return person ? { channel, id, account, name: person.name, safetyNumber } : [];
  });
}

export async function readInvitations(context: Context) {
  const rows = (await readRows(context, 'invitations'))
    .filter(({ expiresAt }) => expiresAt > Date.now())
    .sort((first, second) => first.expiresAt - second.expiresAt);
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
  const unconfirmed = (await readUnconfirmedAccounts(context, config)).map(({ account }) => account);
  if (json) return print(JSON.stringify({ people, invitations, unconfirmed }, null, 2));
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
  for (const account of unconfirmed) print(`\n${texts.unconfirmed(account)}`);
  if (!invitations.length) return;
  const invitationRows = invitations.map((invitation) => {
    const { role, workspaces } = entryNamed(config, invitation.name) ?? invitation;
    const expiry = new Date(invitation.expiresAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
    return [invitation.name, role ?? '-', limitOf(workspaces), texts.awaited[invitation.state] ?? '', expiry];
  });
  print(`\n${columns([texts.invitationColumns, ...invitationRows]).join('\n')}`);
}
