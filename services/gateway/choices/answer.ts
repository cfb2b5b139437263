// The ways in which a choice ends: a tap, a code, a typed answer, or nothing in time.

import { actorOf } from '../../../shared/store/actor.ts';
import { choiceTexts } from '../../../shared/texts/choices.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { auditSparingly } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator } from '../intake/access.ts';
import { mayUse } from '../intake/bindings.ts';
import type { Incoming } from '../intake/message.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { findSession } from '../sessions/sessions.ts';
import { showState } from '../sessions/threads.ts';
import { type Choice, type ChoiceRow, closeCard, type Decision, findChoice, spend, toChoice } from './choices.ts';
import { kindOf } from './kinds.ts';
import { choiceIdIn, verifyOption } from './signing.ts';

/** A message's time is by its platform's clock, and a choice's by this machine's. */
const CLOCKS_DIFFER_MS = 10_000;

function conclude(gw: Gateway, choice: Choice, note: string | undefined) {
  if (note) closeCard(gw, choice, note);
  if (choice.session) showState(gw, choice.session);
}

function refuse(gw: Gateway, actor: string, why: 'forged' | 'notYours' | 'expired' | 'spent', choice?: Choice): Reply {
  auditSparingly(
    gw,
    'choice.refused',
    { actor, session: choice?.session, run: choice?.run },
    { why, choice: choice?.id },
  );
  return { text: choiceTexts[gw.language].refusals[why], refused: true };
}

export function decide(gw: Gateway, choice: Choice, decision: Decision): Reply {
  const kind = kindOf(choice);
  const { id } = decision.by;
  const actor = actorOf(choice.channel, id);
  if (id !== choice.principal || (kind.operatorOnly && !isOperator(gw, choice.channel, id)))
    return refuse(gw, actor, 'notYours', choice);
  const session = findSession(gw, choice.session);
  if (session && !mayUse(gw, choice.place, session.workspace)) return refuse(gw, actor, 'expired', choice);
  if (!spend(gw, choice, decision.value, actor)) {
    return refuse(gw, actor, (choice.outcome ?? 'expired') === 'expired' ? 'expired' : 'spent', choice);
  }
  conclude(gw, choice, kind.decide(gw, choice, decision));
  return {};
}

export function answerByTap(gw: Gateway, { chat, sender, data }: FactOf<'tap'>, channel: string): Reply {
  const choice = findChoice(gw, choiceIdIn(data));
  const option = choice?.options[verifyOption(gw.keys.choices, { ...choice, channel, chat: chat.id }, data) ?? -1];
  if (!choice || !option) return refuse(gw, actorOf(channel, sender.id), 'forged');
  return decide(gw, choice, { by: sender, value: option.value });
}

/**
 * Returns whether a question or a rejection was waiting for these words. No word approves anything.
 * Words sent before it was asked, or to another `workspace`, are no answer to it.
 */
export function answerByText(gw: Gateway, message: Incoming, workspace?: string) {
  const row = gw.db.get<ChoiceRow>`SELECT choices.* FROM choices JOIN sessions ON sessions.id = session
    WHERE choices.channel = ${message.channel} AND choices.chat = ${message.chat.id} AND choices.closedAt IS NULL AND takesText
      AND principal = ${message.sender.id} AND sessions.thread IS ${message.thread} AND expiresAt > ${Date.now()}
      AND (sessions.thread IS NOT NULL OR NOT ownThread) AND workspace = coalesce(${workspace}, workspace)
      AND choices.createdAt <= ${message.sentAt + CLOCKS_DIFFER_MS}
    ORDER BY choices.rowid DESC`;
  return Boolean(
    row && !decide(gw, toChoice(gw, row), { by: message.sender, value: 'typed', typed: message.text }).refused,
  );
}

export function expireChoice(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  if (!choice || !spend(gw, choice, 'expired')) return;
  const { expire } = kindOf(choice);
  if (expire) return conclude(gw, choice, expire(gw, choice));
  // Nothing waits on it, so it is not worth a message of its own.
  if (capabilitiesOf(gw, choice.channel).edit) closeCard(gw, choice, choiceTexts[gw.language].expired);
}

/** The cards that went with the old screen park their tasks and offer Resume. One not yet shown is still on its way. */
export function loseCardsOn(gw: Gateway, channel: string) {
  const open = gw.db.all<ChoiceRow>`SELECT * FROM choices
    WHERE channel = ${channel} AND closedAt IS NULL AND run IS NOT NULL AND request IS NOT NULL
      AND (SELECT message FROM choices AS first WHERE first.id = choices.card) IS NOT NULL`;
  for (const { id } of open) expireChoice(gw, id);
}

/** A card that could not be shown can never be decided, so an agent must not wait for it. */
export function loseCard(gw: Gateway, card: string) {
  const row = gw.db
    .get<ChoiceRow>`SELECT * FROM choices INDEXED BY choices_open WHERE closedAt IS NULL AND card = ${card} AND request IS NOT NULL`;
  if (row) expireChoice(gw, row.id);
}
