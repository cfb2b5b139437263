// `caraka people remove`: takes a person out of the config, or cancels their invitation.
import { CHANNELS } from '../../services/channels.ts';
import { editConfig } from '../../shared/cli-kit/config-file.ts';
import { escapeControls, print } from '../../shared/cli-kit/output.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import type { Config } from '../../shared/config/schema.ts';
import { tellGateway } from '../bridge/control.ts';
import { configInEffect, isGatewayRunning, waitForEffect } from './effect.ts';
import { describePeople, findPeople, normalizeTyped, readInvitations } from './list.ts';
import { type Leaver, removeFromConfig } from './removal.ts';
import { peopleTexts } from './texts.ts';

const labelOf = ({ name, ids }: Leaver) => name ?? ids.join(', ');

/** Cancels the invitation for this name, and returns whether there was one. */
async function cancelInvitation(context: Context, name: string) {
  const invitation = (await readInvitations(context)).find((open) => open.name.toLowerCase() === name.toLowerCase());
  if (!invitation) return false;
  await tellGateway(context, { type: 'invitation.cancel', name: invitation.name });
  print(peopleTexts[context.language].invitationCancelled(invitation.name));
  return true;
}

export async function removePerson(context: Context, nameOrId: string, { force = false }) {
  const { home, language } = context;
  const texts = peopleTexts[language];
  const typed = normalizeTyped(nameOrId);
  const edit = editConfig(home, CHANNELS);
  const matches = findPeople(edit.before, typed);
  const [leaver] = matches;
  if (matches.length > 1) throw new Refusal(texts.ambiguous(matches.flatMap(({ ids }) => ids).join(', ')));
  if (!leaver) {
    if (isGatewayRunning(home) && findPeople(configInEffect(home), typed).length)
      throw new Refusal(texts.removalWaits(escapeControls(nameOrId)));
    if (await cancelInvitation(context, typed)) return;
    throw new Refusal(texts.unknown(escapeControls(nameOrId)));
  }

  const label = labelOf(leaver);
  const { notes, losses } = removeFromConfig(edit, leaver, language);
  if (losses.length && !force)
    throw new Refusal([texts.notRemoved(label), ...losses, texts.useForce(label)].join('\n'));
  edit.save();
  for (const note of [...notes, ...losses]) print(note);
  if (!isGatewayRunning(home)) return print(texts.removedFromFile(label));

  const isGone = (config: Config) =>
    describePeople(config).every(({ ids }) => !ids.some((id) => leaver.ids.includes(id)));
  const isInEffect = await waitForEffect(home, isGone);
  if (isInEffect) print(texts.removed(label));
  if (leaver.name) await cancelInvitation(context, leaver.name);
  if (!isInEffect) throw new Refusal(texts.removalWaits(label));
}
