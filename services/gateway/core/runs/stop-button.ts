// The Stop button on a run's preview. It is signed like a card's button, but is not stored as a choice, because
// pressing it twice does no harm.

import type { Button } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { SignedFields } from '../choices/signing.ts';
import { idFromButtonData, signOption, verifyOption } from '../choices/signing.ts';
import type { Session } from '../conversations/store.ts';
import type { Run } from './store.ts';
import { findRun } from './store.ts';
import { runTexts } from './texts.ts';

/** The button is signed for no particular person: the tap is checked as `/stop` is. */
function stopButtonFields(run: Run, channel: string, chat: string): SignedFields {
  return { id: run.id, kind: 'stop', channel, chat, session: run.session, principal: '', digest: '' };
}

export function stopButton(gw: Gateway, run: Run, { channel, chat }: Session): Button {
  return { label: runTexts[gw.language].stopButton, data: signOption(gw, stopButtonFields(run, channel, chat), 0) };
}

/** The run whose Stop button in this chat carries `data`, if there is one. */
export function runOfStopButton(gw: Gateway, channel: string, chat: string, data: string) {
  const run = findRun(gw, idFromButtonData(data));
  return run && verifyOption(gw, stopButtonFields(run, channel, chat), data) === 0 ? run : undefined;
}
