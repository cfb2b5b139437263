// The /compact command runs the agent's own /compact. That gives no answer, so this feature reports the result.

import { agentOf, agentSessionFor, sessionInfoOf } from '../../core/conversations/agent.ts';
import type { Command } from '../../core/conversations/command.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { refuseToControlSession } from '../../core/runs/control.ts';
import { sessionForCommand } from '../../core/runs/lookup.ts';
import { enqueue, isQueueFull } from '../../core/runs/queue.ts';
import { taskOf } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import type { Module } from '../../kernel/context.ts';
import { compactTexts } from './texts.ts';

const compactCommand: Command = {
  name: 'compact',
  argument: '[what to keep]',
  about: {
    en: 'Have the agent shorten this conversation to a summary',
    id: 'Minta agen meringkas percakapan ini',
  },
  startsWork: true,
  run(gw, message, argument) {
    const texts = compactTexts[gw.language];
    const session = sessionForCommand(gw, message);
    if (!session || !agentSessionFor(session, agentOf(gw, session))) return texts.nothingToCompact;
    const refusal = refuseToControlSession(gw, message, session);
    if (refusal) return refusal;
    const { commands } = sessionInfoOf(session);
    if (commands && !commands.some(({ name }) => name === 'compact')) return texts.cannotCompact;
    if (isQueueFull(gw, session.workspace)) return runTexts[gw.language].queueFull(session.workspace);
    const task = { prompt: `/compact ${argument}`.trim() };
    return enqueue(gw, session, { task, sender: message.sender.id, origin: 'typed' });
  },
};

export const compact: Module = {
  commands: [compactCommand],
  describeSilentRun(gw, run, { info }) {
    if (!/^\/compact(?:\s|$)/.test(taskOf(gw, run).prompt)) return undefined;
    const [tokensBefore, tokensAfter] = [sessionInfoOf(sessionById(gw, run.session)).usage?.used, info?.usage?.used];
    return compactTexts[gw.language].compacted(
      tokensBefore && tokensAfter && tokensAfter < tokensBefore ? [tokensBefore, tokensAfter] : undefined,
    );
  },
};
