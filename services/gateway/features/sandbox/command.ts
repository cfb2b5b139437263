// `/sandbox` shows a workspace's sandbox to anyone. The operator also gets the card that switches it.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import { cardLifetimeMs } from '../../core/choices/offer.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import type { Command } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { sessionToContinue } from '../../core/conversations/routing.ts';
import { isOperator, isReadOnly } from '../../core/people/access.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import { isSandboxOn } from '../../core/workspaces/sandbox.ts';
import { isLocked } from '../../core/workspaces/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { offerSwitch } from './switch.ts';
import { sandboxTexts } from './texts.ts';

/** The memo of a `sandbox.check` order that `/sandbox` gave. `wantsOn` is set for `/sandbox on`. */
export const CommandCheck = z.object({ for: z.literal('command'), sender: z.string(), wantsOn: z.boolean() });

interface Question {
  workspace: string;
  place: Place;
  sender: string;
}

/** Why the sender may not switch the sandbox in this chat, if they may not. */
function switchRefusal(gw: Gateway, { place, sender }: Question, turnsOn: boolean) {
  if (!isOperator(gw, place.channel, sender)) return 'not-operator';
  return turnsOn && isReadOnly(gw, place, sender) ? 'read-only' : undefined;
}

function offerInChat(gw: Gateway, { workspace, place, sender }: Question, turnsOn: boolean, text: string) {
  return offerSwitch(gw, { workspace, place, principal: sender, turnsOn, text, openFor: cardLifetimeMs(gw) });
}

export const sandboxCommand: Command = {
  name: 'sandbox',
  argument: '[on|off]',
  about: {
    en: 'Show or switch the sandbox, where work needs no cards',
    id: 'Lihat atau atur sandbox, tempat kerja tanpa kartu',
  },
  run: inWorkspace((gw, message, argument, currentWorkspace) => {
    const texts = sandboxTexts[gw.language];
    const workspace = mainWorkspaceOf(currentWorkspace);
    const sender = message.sender.id;
    const question = { workspace, place: message, sender };
    const word = argument.toLowerCase();
    if (!['', 'on', 'off'].includes(word)) return texts.usage;
    const refusal = word && switchRefusal(gw, question, word === 'on');
    if (refusal) {
      audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'sandbox', why: refusal });
      return texts.refusals[refusal];
    }
    const isOn = isSandboxOn(gw, workspace);
    if (word === 'off')
      return isOn ? offerInChat(gw, question, false, texts.askTurnOff(workspace)) : texts.unchanged(workspace, false);
    if (!isRunnerAcceptingRuns(gw)) return texts.unchecked(workspace, isOn);

    const agent = agentOf(gw, sessionToContinue(gw, message, currentWorkspace) ?? { workspace });
    const memo = { for: 'command', sender, wantsOn: word === 'on' } satisfies z.infer<typeof CommandCheck>;
    orderAnyRunner(gw, { type: 'sandbox.check', workspace, agent }, { place: message, memo });
    return undefined;
  }),
};

/** Answers `/sandbox` once the runner has checked it. `problem` is markdown that says why the sandbox does not work. */
export function showCheckedState(gw: Gateway, question: Question & { wantsOn: boolean }, problem?: string) {
  const texts = sandboxTexts[gw.language];
  const { workspace, place, wantsOn } = question;
  const isOn = isSandboxOn(gw, workspace);
  if (problem)
    return notify(gw, place, paragraphs(isOn ? texts.broken(workspace) : texts.unavailable(workspace), problem));

  const state = paragraphs(isOn ? texts.on(workspace) : texts.off(workspace), isLocked(gw, workspace) && texts.locked);
  if (isOn && wantsOn) return notify(gw, place, state);
  const refusal = switchRefusal(gw, question, !isOn);
  if (refusal) return notify(gw, place, paragraphs(state, texts.refusals[refusal]));
  return offerInChat(gw, question, !isOn, paragraphs(state, texts.fromNextTask));
}
