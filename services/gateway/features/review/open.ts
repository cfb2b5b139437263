// The ways from the chat to the page: the Review button, /review, and the link that stands in for a failed Mini App.

import { TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Button, Sender } from '../../../../shared/wire/channel.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { type Choice, kindOf } from '../../core/choices/kind.ts';
import { type Delivery, openChoices } from '../../core/choices/store.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { send } from '../../core/conversations/messages.ts';
import { sessionToContinue } from '../../core/conversations/routing.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import { directChatOf } from '../../core/people/access.ts';
import { changedTurns } from '../../core/runs/changed-turns.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sendSignal } from '../../kernel/peers/presence.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { DAY, MINUTE } from '../../kernel/time.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { readLaunchData } from './launch-data.ts';
import { newLinkCode, PROOF_MS, SIGN_IN_MS, signIn } from './sign-in.ts';
import { hasUnusedLink, saveRoomVisit } from './store.ts';
import { changeOfCard, changeOfTurn, findSubject, titleOf } from './subject.ts';
import { reviewTexts } from './texts.ts';
import { viewerOf } from './viewer.ts';

/** The button needs no signature: a tap signs in only whoever tapped, and the page checks what they may see. */
const BUTTON_DATA = /^review (|(?:turn|card):[\w-]+)$/;

/** An empty `change` is the overview. */
const addressOfPage = (url: string, change: string) => (change ? `${url}?change=${change}` : url);

function buttonTo(gw: Gateway, url: string, change: string, opensApp: boolean): Button {
  const app = opensApp ? addressOfPage(url, change) : undefined;
  return { label: reviewTexts[gw.language].button, data: `review ${change}`, app };
}

export function reviewButtonFor(gw: Gateway, choice: Choice, { channel, room }: Delivery) {
  const { review } = gw.config;
  const target = review && kindOf(gw, choice)?.toReview?.(choice);
  // The terminal shows a whole diff itself, and takes any button as its card's answer.
  if (!review || !target || channel === TERMINAL_ACCOUNT.channel) return undefined;
  const { buttons, miniApps } = capabilitiesOf(gw, channel);
  const change = target === 'card' ? changeOfCard(choice.id) : changeOfTurn(target.run);
  return buttons ? buttonTo(gw, review.url, change, Boolean(miniApps) && !room) : undefined;
}

interface Invitation {
  /** Where the person asked for the page. */
  from: Place;
  sender: Sender;
  change: string;
  mayUseApp: boolean;
}

/** Sends the way to the page to the person's direct chat, since whoever can read a link can sign in with it. */
function invite(gw: Gateway, url: string, { from, sender, change, mayUseApp }: Invitation) {
  const texts = reviewTexts[gw.language];
  const { channel, chat } = from;
  const owner = { channel, account: sender.id, name: sender.name };
  if (chat.room)
    saveRoomVisit(gw, { channel, account: sender.id, room: chat.id, expiresAt: Date.now() + PROOF_MS + SIGN_IN_MS });
  const viewer = viewerOf(gw, { ...owner, proof: '' });
  const subject = viewer && findSubject(gw, viewer, change);
  const heading = texts.heading(subject && titleOf(gw, subject));
  const { session } = subject ?? {};
  const isSessionHere = session && !chat.room && session.channel === channel && session.chat === chat.id;
  const place = chat.room ? directChatOf({ channel, id: sender.id }) : isSessionHere ? placeOf(session) : from;
  const kind = chat.room ? 'answer' : 'notice';
  if (mayUseApp && capabilitiesOf(gw, channel).miniApps)
    return send(gw, place, { kind, text: heading, buttons: [buttonTo(gw, url, change, true)] });
  const link = `${addressOfPage(url, change)}#code=${newLinkCode(gw, owner)}`;
  send(gw, place, { kind, text: texts.link(heading, link, PROOF_MS / MINUTE) });
}

export function inviteByTap(gw: Gateway, { chat, sender, data }: RequestOf<'tap'>, channel: string) {
  const texts = reviewTexts[gw.language];
  const change = BUTTON_DATA.exec(data)?.[1];
  if (change === undefined) return undefined;
  if (!gw.config.review) return { text: texts.signedOut.off };
  // In a direct chat, the tap reaches Caraka only if the platform would not take the button as a Mini App's.
  invite(gw, gw.config.review.url, { from: { channel, chat }, sender, change, mayUseApp: chat.room });
  return { text: chat.room ? texts.sentToDirectChat : undefined };
}

/**
 * Some chat apps open a Mini App with the launch data of an earlier opening, for up to a day. That data signs nobody in,
 * and tapping again does not renew it, so the person whom it names is sent a link.
 */
export function signInOrSendLink(gw: Gateway, request: RequestOf<'review.signIn'>) {
  const reply = signIn(gw, request);
  if ('token' in reply || !request.initData || !gw.config.review) return reply;
  const launch = readLaunchData(gw, request.initData);
  const viewer = launch && launch.launchedAt > Date.now() - DAY && viewerOf(gw, { ...launch, proof: '' });
  if (!viewer) return reply;
  if (!hasUnusedLink(gw, launch))
    invite(gw, gw.config.review.url, { from: viewer, sender: viewer.sender, change: '', mayUseApp: false });
  return { ...reply, text: paragraphs(reply.text, reviewTexts[gw.language].useLinkInstead) };
}

/** What the conversation is about: its open request or fork's card, or else its latest turn that changed something. */
function latestChangeAt(gw: Gateway, message: Incoming) {
  const session = sessionToContinue(gw, message)?.id;
  if (!session) return '';
  const card = openChoices(gw, { session }).find(({ kind }) => kind === 'permission' || kind === 'fork');
  const turn = changedTurns(gw, { session }).find(({ hasCheckpoint }) => hasCheckpoint);
  if (card) return changeOfCard(card.id);
  return turn ? changeOfTurn(turn.run) : '';
}

/** The chat apps' menus list /review only while the page is on. */
export function refreshMenus(gw: Gateway, before: Config) {
  if (Boolean(before.review) === Boolean(gw.config.review)) return;
  for (const channel of gw.access.keys()) afterCommit(gw, () => sendSignal(gw, channel, { type: 'menu.changed' }));
}

export const reviewCommand: Command = {
  name: 'review',
  everyday: true,
  about: {
    en: 'Read the latest changes on the review page',
    id: 'Baca perubahan terbaru di halaman tinjauan',
  },
  isOurs: (gw, argument) => Boolean(gw.config.review) && !argument,
  run(gw, message) {
    if (!gw.config.review) return undefined;
    const change = latestChangeAt(gw, message);
    invite(gw, gw.config.review.url, { from: message, sender: message.sender, change, mayUseApp: true });
    return message.chat.room ? reviewTexts[gw.language].sentToDirectChat : undefined;
  },
};
