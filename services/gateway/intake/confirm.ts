// Cards that hold a message back until its sender says where it goes, or that it still stands.

import { code, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { restoredAt } from '../../../shared/store/void.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import type { Place } from '../outbox/outbox.ts';
import { workspaceAt } from '../sessions/find.ts';
import { MINUTE } from '../store/timers.ts';
import type { Addressed } from './addressing.ts';
import { workspacesOf } from './bindings.ts';
import { stickTo } from './chats.ts';
import { resubmit } from './inbox.ts';
import { hasMoreThanText, type Incoming } from './message.ts';

const STALE_AFTER = 15 * MINUTE;

/** A thread keeps the workspace of its session, whatever is picked in it. */
export function describePick(gw: Gateway, place: Place, picked: string) {
  const texts = intakeTexts[gw.language];
  const here = workspaceAt(gw, place) ?? picked;
  return here === picked ? texts.workspacePicked(picked) : texts.pickedElsewhere(picked, here);
}

/** Without a message, the pick only sticks. */
export const workspaceChoice: ChoiceKind<Incoming | null> = {
  name: 'workspace',
  decide(gw, { place, payload: message }, { value }) {
    stickTo(gw, place, value);
    if (message) resubmit(gw, message);
    return describePick(gw, place, value);
  },
};

export function askForWorkspace(
  gw: Gateway,
  message: Incoming,
  { text = intakeTexts[gw.language].whichWorkspace, hold = true } = {},
) {
  const options = workspacesOf(gw, message).map(({ slug }) => ({ value: slug, label: slug }));
  offerInReply(gw, workspaceChoice, message, { text, options, payload: hold ? message : null, quiet: !hold });
}

export const staleChoice: ChoiceKind<Incoming> = {
  name: 'stale',
  decide(gw, { payload: message }, { value }) {
    const texts = intakeTexts[gw.language];
    if (value === 'run') resubmit(gw, message);
    return value === 'run' ? texts.staleRun : texts.staleDropped;
  },
};

/** Returns whether the message waits for a card: it is old, as after the machine slept, or older than a restore. */
export function confirmIfStale(gw: Gateway, message: Incoming, { named, rest }: Addressed) {
  const age = Date.now() - message.sentAt;
  const mayHaveRun = message.sentAt <= restoredAt(gw.db);
  if (message.cleared || (age <= STALE_AFTER && !mayHaveRun)) return false;
  if (!rest && !hasMoreThanText(message)) return false;
  // The messages behind this one may pick another workspace before its card is answered.
  if (named) stickTo(gw, message, named);
  const meantFor = named ?? workspaceAt(gw, message);
  const texts = intakeTexts[gw.language];
  const opening = code(shorten(gw.scrub(rest), 40) || '📎');
  const summary = meantFor ? md`**${meantFor}** · ${opening}` : md`${opening}`;
  offerInReply(gw, staleChoice, message, {
    text: paragraphs(texts.stale(age), summary, mayHaveRun && texts.beforeRestore),
    summary,
    options: [
      { value: 'run', label: texts.runButton, style: 'good' },
      { value: 'drop', label: texts.dropButton, style: 'danger' },
    ],
    payload: { ...message, meantFor },
  });
  return true;
}
