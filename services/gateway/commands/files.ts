// /diff and /file. A file that git ignores is sent only on the operator's tap.
import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator, operatorChat } from '../intake/access.ts';
import { mayUse } from '../intake/bindings.ts';
import { chatAt } from '../intake/chats.ts';
import { notify, orderJob, type Place } from '../outbox/outbox.ts';
import { MINUTE } from '../store/timers.ts';
import { inWorkspace } from './command.ts';

export const sendDiff = inWorkspace((gw, message, against, workspace) => {
  orderJob(gw, { type: 'diff', workspace, against: against || undefined }, { place: message });
  return undefined;
});

export const sendFile = inWorkspace((gw, message, path, workspace) => {
  audit(gw, 'file.requested', { actor: authorOf(message) }, { workspace, path });
  orderJob(gw, { type: 'export', workspace, path }, { place: message });
  return undefined;
});

interface IgnoredFile {
  workspace: string;
  path: string;
  /** Where it was asked for. */
  place: Place;
}

const isOperatorsChat = (gw: Gateway, { channel, chat }: Place) => !chat.room && isOperator(gw, channel, chat.id);

function withhold(gw: Gateway, { path, place }: IgnoredFile) {
  const note = commandTexts[gw.language].notSent(path);
  if (!isOperatorsChat(gw, place)) notify(gw, place, note);
  return note;
}

export const ignoredFileChoice: ChoiceKind<IgnoredFile> = {
  name: 'ignoredFile',
  operatorOnly: true,
  expire: (gw, { payload }) => withhold(gw, payload),
  decide(gw, { payload }, { by, value }) {
    const { workspace, path, place } = payload;
    if (value !== 'send' || !mayUse(gw, place, workspace)) return withhold(gw, payload);
    audit(gw, 'file.confirmed', { actor: actorOf(place.channel, by.id) }, { workspace, path, chat: place.chat.id });
    orderJob(gw, { type: 'export', workspace, path, confirmed: true }, { place });
    return runTexts[gw.language].sendingFile(path);
  },
};

export function offerIgnoredFile(gw: Gateway, file: IgnoredFile) {
  const texts = commandTexts[gw.language];
  const { workspace, path, place } = file;
  const isOwn = isOperatorsChat(gw, place);
  const operator = operatorChat(gw, place.channel);
  const { id, room } = place.chat;
  const asker = room ? texts.aGroup(chatAt(gw, place).title ?? id) : texts.anotherChat(id);
  if (!isOwn) notify(gw, place, texts.operatorAsked(path));
  offer(gw, ignoredFileChoice, {
    place: isOwn ? place : operator,
    principal: operator.chat.id,
    text: `${CARD_MARK} ${texts.sendIgnored(path, workspace, isOwn ? undefined : asker)}`,
    options: [
      { value: 'send', label: texts.sendIgnoredButton, style: 'good' },
      { value: 'refuse', label: texts.refuseIgnoredButton, style: 'danger' },
    ],
    payload: file,
    openFor: gw.config.limits.cardMinutes * MINUTE,
  });
}
