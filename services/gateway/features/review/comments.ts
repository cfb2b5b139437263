// Gives the agent a review's comments: as one task in the change's session, or as the note that rejects its request.

import { actorOf } from '../../../../shared/base/actor.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Person } from '../../../../shared/config/people.ts';
import { code, lines, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import type { Comment } from '../../../../shared/wire/review.ts';
import { notify } from '../../core/conversations/messages.ts';
import { titleFrom } from '../../core/conversations/sessions.ts';
import { isPermitted } from '../../core/people/access.ts';
import { isQueueFull } from '../../core/runs/queue.ts';
import { runOfMessage } from '../../core/runs/store.ts';
import { enqueueMessage } from '../../core/runs/submit.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { findWorkspace } from '../../core/workspaces/workspaces.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { describeCard, vote } from './cards.ts';
import { findSubject, notFound, type Subject } from './subject.ts';
import { reviewTexts } from './texts.ts';
import { seatIn, type Viewer } from './viewer.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Counts a task from outside the chat against the person's limit on messages. Returns false if they have reached it. */
    takeMessageSlot?(gw: Gateway, person: Person): boolean;
  }
}

const MAX_COMMENTS_IN_CHAT = 10;
const MAX_CHARS_IN_CHAT = 200;

type Review = RequestOf<'review.comment'>;

/** The session in which the comments would be a task, and the viewer's seat there. Undefined if they could not type one. */
function findTaskPlace(gw: Gateway, viewer: Viewer, { kind, session, workspace, author }: Subject) {
  if (kind === 'card' || !session || session.closedAt || session.workspace !== workspace) return undefined;
  const seat = findWorkspace(gw, mainWorkspaceOf(workspace)) && seatIn(gw, viewer, session, author);
  // An account that is marked read-only must not borrow the rights of its person's account on another channel.
  const wouldGainRights =
    seat && seat.channel !== viewer.channel && isPermitted(gw, seat, 'change') && !isPermitted(gw, viewer, 'change');
  return seat && !wouldGainRights ? { session, seat } : undefined;
}

export function useOfComments(gw: Gateway, viewer: Viewer, subject: Subject) {
  if (subject.kind !== 'card') return findTaskPlace(gw, viewer, subject) && 'task';
  const { card, workspace } = subject;
  return !card.closedAt && describeCard(gw, viewer, card, workspace).noteWith === 'reject' ? 'note' : undefined;
}

/** Every line of the code is quoted, so that the agent does not take a file's words for the person's own. */
const formatComment = ({ path, side, line, quote, text }: Comment) =>
  lines(
    `${path.replace(/[\r\n]/g, ' ')}:${line}${side === 'old' ? ' (before the change)' : ''}: ${text.trim()}`,
    quote.trim() && quote.replace(/^/gm, '> '),
  );

const formatReview = ({ summary, comments }: Review) => paragraphs(summary?.trim(), ...comments.map(formatComment));

const PREFACE = 'I have reviewed your changes. Address each comment. A line that starts with ">" quotes the code.';

function describeForChat(gw: Gateway, name: string, { summary, comments }: Review) {
  const texts = reviewTexts[gw.language];
  // Scrubbing comes before shortening, because the scrubber would not recognise a secret that is cut in half.
  const excerptOf = (text: string) => shorten(gw.scrub(text), MAX_CHARS_IN_CHAT);
  const listed = comments.slice(0, MAX_COMMENTS_IN_CHAT);
  return lines(
    texts.commented(name, comments.length),
    summary && literal(excerptOf(summary)),
    ...listed.map(({ path, line, text }) => md`- ${code(`${excerptOf(path)}:${line}`)} ${excerptOf(text)}`),
    comments.length > listed.length && texts.moreComments(comments.length - listed.length),
  );
}

export function sendComments(gw: Gateway, viewer: Viewer, review: Review): Refusal | undefined {
  const texts = reviewTexts[gw.language];
  const refuse = (text: string) => ({ refused: true, text }) as const;
  const subject = findSubject(gw, viewer, review.change);
  const words = formatReview(review);
  if (!subject) return notFound(gw);
  if (!words) return refuse(texts.noComments);
  if (subject.kind === 'card')
    return vote(gw, viewer, { card: subject.card.id, digest: subject.card.digest, value: 'reject', note: words });

  const place = findTaskPlace(gw, viewer, subject);
  if (!place) return refuse(texts.takesNoComments);
  const { session, seat } = place;
  const message = `review ${review.id}`;
  if (runOfMessage(gw, { ...seat, message })) return undefined;
  if (isQueueFull(gw, session.workspace)) return refuse(runTexts[gw.language].queueFull(session.workspace));
  if (gw.modules.some((module) => module.takeMessageSlot?.(gw, viewer.person) === false)) return refuse(texts.slowDown);

  const prompt = paragraphs(PREFACE, words);
  const auditDetail = { change: review.change, count: review.comments.length, ...lengthAndHash(prompt) };
  audit(gw, 'review.commented', { actor: actorOf(viewer.channel, viewer.sender.id), session: session.id }, auditDetail);
  notify(gw, seat, describeForChat(gw, viewer.sender.name, review));
  const title = titleFrom(gw, texts.taskTitle(review.summary?.trim() || review.comments[0]?.text || ''));
  return enqueueMessage(gw, session, {
    task: { prompt },
    title,
    sender: seat.sender.id,
    origin: 'typed',
    message,
    sentAt: Date.now(),
  });
}
