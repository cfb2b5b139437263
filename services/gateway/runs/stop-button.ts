// The Stop button on a run's progress message. It is signed like a card's, but needs no row: stopping twice is harmless.
import { runTexts } from '../../../shared/texts/runs.ts';
import type { Button } from '../../../shared/wire/channel.ts';
import { type Binding, choiceIdIn, signOption, verifyOption } from '../choices/signing.ts';
import type { Gateway } from '../gateway.ts';
import { sessionById } from '../sessions/sessions.ts';
import { findRun, type Run } from './runs.ts';

/** Bound to no person: like `/stop`, the button is for anyone who is served in the run's chat. */
function bindingOf(run: Run, channel: string, chat: string): Binding {
  return { id: run.id, kind: 'stop', channel, chat, session: run.session, principal: '', digest: '' };
}

export function stopButton(gw: Gateway, run: Run): Button {
  const { channel, chat } = sessionById(gw, run.session);
  const data = signOption(gw.keys.choices, bindingOf(run, channel, chat), 0);
  return { label: runTexts[gw.language].stopButton, data };
}

/** The run whose Stop button in this chat carries `data`, if there is one. */
export function runOfStopButton(gw: Gateway, channel: string, chat: string, data: string) {
  const run = findRun(gw, choiceIdIn(data));
  return run && verifyOption(gw.keys.choices, bindingOf(run, channel, chat), data) === 0 ? run : undefined;
}
