// The /fork command. The task waits in the fork's queue until the runner has made the worktree.

import { branchOf, MAX_COMMIT_MESSAGE_CHARS, mainWorkspaceOf, newForkKey } from '../../../../shared/base/forks.ts';
import { paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { askAboutUnknownWorkspace, splitWorkspace } from '../../core/addressing/at-name.ts';
import { askForWorkspace } from '../../core/addressing/which-workspace.ts';
import { pickWorkspace } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { attachmentsOf, authorOf, promptFrom } from '../../core/conversations/incoming.ts';
import { failureTextOf, notify } from '../../core/conversations/messages.ts';
import { openSession, workspaceAt } from '../../core/conversations/routing.ts';
import { placeFor, placeOf, titleFrom } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { askerAt, isPermitted, mayControlOthersWork } from '../../core/people/access.ts';
import { enqueue, startNext } from '../../core/runs/queue.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { endFork } from './end.ts';
import { findFork, forksOf, insertFork, updateFork } from './store.ts';
import { forkTexts } from './texts.ts';

/** Whether the session posts in the chat's main view, which the main workspace's sessions use too. */
const postsInMainView = (session: Session) => !session.ownThread && !session.thread;

/**
 * Matches the end of a line or a sentence, but not the full stop in a list's "1." or in an abbreviation such as "e.g.".
 */
const SENTENCE_END = /\.?\n\s*|(?<!^\d+|\b[a-z]\.[a-z]|\b(?:vs|mis))\.\s+|(?<=[?!])\s+/i;

/** Turns a task into a commit message. Its first sentence is the subject, and the rest is the body. */
function commitMessageFrom(task: string) {
  const [subject = '', body] = task.replace(SENTENCE_END, '\0').split('\0');
  const message = paragraphs(subject, body);
  return message.length > MAX_COMMIT_MESSAGE_CHARS ? shorten(subject, MAX_COMMIT_MESSAGE_CHARS) : message;
}

/** The forks that count against the sender's limit. Those of guests and of removed people cannot use up a member's. */
const forksAgainstLimit = (gw: Gateway, message: Incoming, workspace: string) =>
  forksOf(gw, workspace).filter(
    (fork) =>
      !isPermitted(gw, message, 'approve') ||
      mayControlOthersWork(gw, askerAt(placeFor(gw, fork), fork.principal), workspace),
  );

export const forkCommand: Command = {
  name: 'fork',
  argument: '<task>',
  about: {
    en: 'Run a task beside the others, in a separate copy of the repository',
    id: 'Jalankan tugas berdampingan, di salinan repositori yang terpisah',
  },
  startsWork: true,
  opensSession: true,
  takesFiles: true,
  run(gw, message, argument) {
    const texts = forkTexts[gw.language];
    const sender = message.sender.id;
    const actor = authorOf(message);
    const refuse = (why: string, text: string) => {
      audit(gw, 'fork.refused', { actor }, { why });
      return text;
    };
    if (!isPermitted(gw, message, 'change')) return refuse('read-only', texts.readOnly);
    const {
      named: targetWorkspace = workspaceAt(gw, message),
      unknown: unknownName,
      rest: taskText,
    } = splitWorkspace(gw, message, argument);
    if (unknownName) return askAboutUnknownWorkspace(gw, message, unknownName);
    if (!taskText) return texts.noTask;
    if (!targetWorkspace) return askForWorkspace(gw, message);
    const workspace = mainWorkspaceOf(targetWorkspace);
    const maxForks = gw.config.limits.forks;
    if (forksAgainstLimit(gw, message, workspace).length >= maxForks)
      return refuse('limit', texts.tooMany(workspace, maxForks));

    const key = newForkKey(workspace);
    const session = openSession(gw, message, { workspace: key, title: titleFrom(gw, taskText), hasTask: true });
    const commitMessage = commitMessageFrom(gw.scrub(taskText));
    insertFork(gw, { key, workspace, session: session.id, principal: sender, state: 'opening', task: commitMessage });
    if (postsInMainView(session)) pickWorkspace(gw, message, key);
    audit(gw, 'fork.requested', { actor, session: session.id }, { fork: key });
    orderAnyRunner(gw, { type: 'fork.open', workspace: key }, { place: placeOf(session) });
    const task = { prompt: promptFrom(message, taskText), attachments: attachmentsOf(message) };
    return enqueue(gw, session, { task, title: session.title, sender, origin: 'typed' });
  },
};

export function onWorktreeMade(gw: Gateway, result: ResultOf<'fork.open'>, { order }: OutboxEntry<'fork.open'>) {
  const texts = forkTexts[gw.language];
  const fork = findFork(gw, order.workspace);
  if (!fork) return;
  const { key, workspace } = fork;
  audit(gw, result.type === 'failed' ? 'fork.failed' : 'fork.opened', { session: fork.session }, { fork: key });
  if (result.type === 'failed') return endFork(gw, fork, failureTextOf(gw, result));
  updateFork(gw, key, { state: 'open' });
  startNext(gw, key);
  const session = sessionById(gw, fork.session);
  notify(
    gw,
    placeOf(session),
    paragraphs(texts.opened(branchOf(key)), postsInMainView(session) && texts.wayBack(workspace)),
  );
}
