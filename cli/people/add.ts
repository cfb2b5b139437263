// `caraka people invite` and `caraka people add`: a new person, or another id for someone who is there already.

import { CHANNELS } from '../../services/channels.ts';
import { newInvitationCode } from '../../shared/base/invitation-code.ts';
import { editConfig } from '../../shared/cli-kit/config-file.ts';
import { parseSetting } from '../../shared/cli-kit/flags.ts';
import { escapeControls, print } from '../../shared/cli-kit/output.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { entryNamed, hasAddition, Invitee, problemOfAddition } from '../../shared/config/additions.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { slugsInConfig } from '../../shared/config/machines.ts';
import type { ChannelManifest } from '../../shared/config/manifest.ts';
import type { Role } from '../../shared/config/rights.ts';
import type { Config } from '../../shared/config/schema.ts';
import { tellGateway } from '../bridge/control.ts';
import { isGatewayRunning, waitForEffect } from './effect.ts';
import { peopleTexts } from './texts.ts';

/** A guest can start work, but someone else decides each of their cards. */
const DEFAULT_ROLE = 'guest';
const MANIFESTS: ChannelManifest[] = CHANNELS;

interface RightsOptions {
  role?: Role;
  workspace?: string[];
}

function parseInvitee({ language }: Context, config: Config, typedName: string, options: RightsOptions): Invitee {
  const name = parseSetting('<name>', typedName.replace(/^@/, ''), Invitee.shape.name, language);
  const owner = entryNamed(config, name);
  if (owner && (options.role || options.workspace)) throw new Refusal(peopleTexts[language].keepsRights(owner.name));
  if (owner) return { name: owner.name };
  const slugs = options.workspace
    ?.flatMap((list) => list.split(','))
    .map((typed) => typed.trim().replace(/^@/, ''))
    .map((typed) => slugsInConfig(config).find((slug) => slug.toLowerCase() === typed.toLowerCase()) ?? typed);
  return { name, role: options.role ?? DEFAULT_ROLE, workspaces: slugs && [...new Set(slugs)] };
}

export async function invitePerson(context: Context, typedName: string, options: RightsOptions) {
  const texts = peopleTexts[context.language];
  const config = loadConfig(context.home, CHANNELS);
  const invitee = parseInvitee(context, config, typedName, options);
  const { name, role, workspaces } = invitee;
  const owner = entryNamed(config, name);
  const code = newInvitationCode();
  const ways = MANIFESTS.flatMap((manifest) => {
    const settings = config.channels[manifest.name];
    if (!settings || owner?.ids[manifest.name]) return [];
    const isUsable = !manifest.ignoresStrangers?.(settings);
    const way = isUsable
      ? (manifest.invitationLink?.(settings, code) ?? texts.sendCode)
      : texts.ignoresStrangers(name, manifest.name);
    return { isUsable, line: `  ${manifest.title}: ${way}` };
  });
  const lines = ways.map(({ line }) => line).join('\n');
  if (!ways.length) throw new Refusal(owner ? texts.hasEveryId(name) : texts.nobody);
  if (!ways.some(({ isUsable }) => isUsable)) throw new Refusal(`${texts.noWayToInvite}\n${lines}`);

  await tellGateway(context, { type: 'invitation.open', invitee, code });
  print(role ? texts.invited(name, role, workspaces?.join(', ')) : texts.invitedAgain(name));
  print(`\n  ${code}\n\n${lines}\n\n${texts.afterInvitation}`);
}

function parseAccount({ language }: Context, typed: string) {
  const [, channel = '', id] = /^(\w+):(.*)$/.exec(typed.trim()) ?? [];
  const manifest = MANIFESTS.find(({ name }) => name === channel.toLowerCase());
  if (!manifest) throw new Refusal(peopleTexts[language].badAccount(MANIFESTS.map(({ name }) => name).join(', ')));
  return { channel: manifest.name, id: parseSetting(escapeControls(typed), id, manifest.userId, language) };
}

export async function addPerson(context: Context, typedName: string, typedAccount: string, options: RightsOptions) {
  const { home, language } = context;
  const texts = peopleTexts[language];
  const edit = editConfig(home, CHANNELS);
  const addition = {
    ...parseInvitee(context, edit.before, typedName, options),
    ...parseAccount(context, typedAccount),
  };
  const { name, role, channel, id } = addition;
  const problem = problemOfAddition(edit.before, addition);
  if (problem) throw new Refusal(escapeControls(problem));
  // Otherwise an operator who only wanted a name would become a guest.
  if (role && !options.role && edit.before.channels[channel]?.allowFrom.includes(id))
    throw new Refusal(texts.needsRole);
  edit.addToPeople(addition);
  edit.save();
  print(role ? texts.added(name, role, addition.workspaces?.join(', ')) : texts.addedId(name));
  if (isGatewayRunning(home) && !(await waitForEffect(home, (config) => hasAddition(config, addition))))
    print(texts.additionWaits);
}
