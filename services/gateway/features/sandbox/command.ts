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
import { askerAt, isPermitted } from '../../core/people/access.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import { isSandboxOn } from '../../core/workspaces/sandbox.ts';
import { isLocked } from '../../core/workspaces/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { offerSandboxSwitch } from './switch.ts';
import { sandboxTexts } from './texts.ts';

/**
 * The data kept with a `sandbox.check` order until the runner answers, so that the `/sandbox` command can be answered.
 * `wantsOn` is true for `/sandbox on`.
 */
export const CommandCheckMemo = z.object({ for: z.literal('command'), sender: z.string(), wantsOn: z.boolean() });

interface SandboxCommandRequest {
  workspace: string;
  place: Place;
  sender: string;
}

/** Why the sender may not switch the sandbox in this chat, if they may not. */
function switchRefusal(gw: Gateway, { workspace, place, sender }: SandboxCommandRequest, turnsOn: boolean) {
  const asker = askerAt(place, sender);
  if (!isPermitted(gw, asker, 'operate', workspace)) return 'not-operator';
  return turnsOn && !isPermitted(gw, asker, 'change') ? 'read-only' : undefined;
}

function offerInChat(gw: Gateway, { workspace, place, sender }: SandboxCommandRequest, turnsOn: boolean, text: string) {
  return offerSandboxSwitch(gw, { workspace, place, principal: sender, turnsOn, text, openFor: cardLifetimeMs(gw) });
}

export const sandboxCommand: Command = {
  name: 'sandbox',
  argument: '[on|off]',
  about: {
    en: 'Show or switch the sandbox, where the agent works without asking',
    id: 'Lihat atau atur sandbox, tempat agen bekerja tanpa bertanya',
  },
  run: inWorkspace((gw, message, argument, currentWorkspace) => {
    const texts = sandboxTexts[gw.language];
    const workspace = mainWorkspaceOf(currentWorkspace);
    const sender = message.sender.id;
    const request = { workspace, place: message, sender };
    const onOrOff = argument.toLowerCase();
    if (!['', 'on', 'off'].includes(onOrOff)) return texts.usage;
    const refusal = onOrOff && switchRefusal(gw, request, onOrOff === 'on');
    if (refusal) {
      audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'sandbox', why: refusal });
      return texts.refusals[refusal];
    }
    const isOn = isSandboxOn(gw, workspace);
    if (onOrOff === 'off')
      return isOn ? offerInChat(gw, request, false, texts.askTurnOff(workspace)) : texts.unchanged(workspace, false);
    if (!isRunnerAcceptingRuns(gw, machineOf(gw, workspace))) return texts.unchecked(workspace, isOn);

    const agent = agentOf(gw, sessionToContinue(gw, message, currentWorkspace) ?? { workspace });
    const memo = { for: 'command', sender, wantsOn: onOrOff === 'on' } satisfies z.infer<typeof CommandCheckMemo>;
    orderAnyRunner(gw, { type: 'sandbox.check', workspace, agent }, { place: message, memo });
    return undefined;
  }),
};

/** Answers `/sandbox` after the runner has tested the sandbox. If the test failed, `problem` says why, in markdown. */
export function showSandboxCheckResult(
  gw: Gateway,
  request: SandboxCommandRequest & { wantsOn: boolean },
  problem?: string,
) {
  const texts = sandboxTexts[gw.language];
  const { workspace, place, wantsOn } = request;
  const isOn = isSandboxOn(gw, workspace);
  if (problem)
    return notify(gw, place, paragraphs(isOn ? texts.broken(workspace) : texts.unavailable(workspace), problem));

  const stateText = paragraphs(
    isOn ? texts.on(workspace) : texts.off(workspace),
    isLocked(gw, workspace) && texts.locked,
  );
  if (isOn && wantsOn) return notify(gw, place, stateText);
  const refusal = switchRefusal(gw, request, !isOn);
  if (refusal) return notify(gw, place, paragraphs(stateText, texts.refusals[refusal]));
  return offerInChat(gw, request, !isOn, paragraphs(stateText, texts.fromNextTask));
}
