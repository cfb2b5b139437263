// The Stop button on a run's progress message. It is signed like a card's, but needs no row: stopping twice is harmless.
import { actorOf } from '../../../shared/store/actor.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { Button } from '../../../shared/wire/channel.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import { type Binding, choiceIdIn, signOption, verifyOption } from '../choices/signing.ts';
import type { Gateway } from '../gateway.ts';
import { sessionById } from '../sessions/sessions.ts';
import { stopRun } from './end.ts';
import { findLiveRun, findRun, type Run, subjectOf } from './runs.ts';

/** Bound to no person: like `/stop`, the button is for anyone who is served in the run's chat. */
function bindingOf(run: Run, channel: string, chat: string): Binding {
  return { id: run.id, kind: 'stop', channel, chat, session: run.session, principal: '', digest: '' };
}

export function stopButton(gw: Gateway, run: Run): Button {
  const { channel, chat } = sessionById(gw, run.session);
  const data = signOption(gw.keys.choices, bindingOf(run, channel, chat), 0);
  return { label: runTexts[gw.language].stopButton, data };
}

/** Undefined if the tap is not on a Stop button of this chat. */
export function stopByTap(gw: Gateway, { chat, sender, data }: FactOf<'tap'>, channel: string): Reply | undefined {
  const texts = runTexts[gw.language];
  const run = findRun(gw, choiceIdIn(data));
  if (!run || verifyOption(gw.keys.choices, bindingOf(run, channel, chat.id), data) !== 0) return undefined;
  if (run.endedAt) return { text: texts.alreadyEnded, refused: true };
  if (findLiveRun(gw, run.id)) {
    audit(gw, 'run.stop', { ...subjectOf(run), actor: actorOf(channel, sender.id) });
    stopRun(gw, run, 'cancelled');
  }
  return { text: texts.stopping };
}
