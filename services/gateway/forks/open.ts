// `/fork`: its task waits in the fork's queue until the runner has made the worktree.
import { branchOf, mainOf, newForkKey } from '../../../shared/forks.ts';
import { paragraphs } from '../../../shared/markdown/write.ts';
import { forkTexts } from '../../../shared/texts/forks.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { audit, authorOf } from '../audit/audit.ts';
import type { Handler } from '../commands/command.ts';
import type { Gateway } from '../gateway.ts';
import { isReadOnly } from '../intake/access.ts';
import { askAboutName, splitWorkspace } from '../intake/addressing.ts';
import { stickTo } from '../intake/chats.ts';
import { askForWorkspace } from '../intake/confirm.ts';
import { attachmentsOf, promptFrom } from '../intake/message.ts';
import { type Content, notify, orderJob, reasonOf } from '../outbox/outbox.ts';
import { enqueue, startNext } from '../runs/queue.ts';
import { openSession, workspaceAt } from '../sessions/find.ts';
import { placeOf, sessionById, titleFrom } from '../sessions/sessions.ts';
import { endFork } from './end.ts';
import { findFork, forksOf, setForkState } from './forks.ts';

export const startFork: Handler = (gw, message, argument) => {
  const texts = forkTexts[gw.language];
  const { channel, chat, sender } = message;
  const actor = authorOf(message);
  const refuse = (why: string, text: string) => {
    audit(gw, 'fork.refused', { actor }, { why });
    return text;
  };
  if (isReadOnly(gw, channel, chat.id, sender.id)) return refuse('read-only', texts.readOnly);
  const { named = workspaceAt(gw, message), unknown, rest } = splitWorkspace(gw, message, argument);
  if (unknown) return askAboutName(gw, message, unknown);
  if (!rest) return texts.noTask;
  if (!named) return void askForWorkspace(gw, message);
  const workspace = mainOf(named);
  const most = gw.config.limits.forks;
  if (forksOf(gw, workspace).length >= most) return refuse('limit', texts.tooMany(workspace, most));

  const key = newForkKey(workspace);
  const session = openSession(gw, message, { workspace: key, title: titleFrom(gw, rest), busy: true });
  gw.db.run`INSERT INTO forks VALUES (${key}, ${workspace}, ${session.id}, ${sender.id}, 'opening')`;
  if (!session.ownThread && !session.thread) stickTo(gw, message, key);
  audit(gw, 'fork.requested', { actor, session: session.id }, { fork: key });
  orderJob(gw, { type: 'fork.open', workspace: key }, { place: placeOf(session) });
  return void enqueue(gw, session, {
    task: { prompt: promptFrom(message, rest), attachments: attachmentsOf(message) },
    sender: sender.id,
    origin: 'typed',
  });
};

export function takeWorktree(gw: Gateway, result: Result, { order }: Content<'fork.open'>) {
  const texts = forkTexts[gw.language];
  const fork = findFork(gw, order.workspace);
  if (!fork) return;
  const { key, workspace } = fork;
  audit(gw, result.type === 'failed' ? 'fork.failed' : 'fork.opened', { session: fork.session }, { fork: key });
  if (result.type === 'failed') return endFork(gw, fork, reasonOf(gw, result));
  setForkState(gw, fork, 'open');
  startNext(gw, key);
  const session = sessionById(gw, fork.session);
  const sharesChat = !session.ownThread && !session.thread;
  notify(gw, placeOf(session), paragraphs(texts.opened(branchOf(key)), sharesChat && texts.wayBack(workspace)));
}
