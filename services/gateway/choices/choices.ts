// The one primitive behind every card: offered to one person in one chat, signed, and spent once.

import { newId, sha256 } from '../../../shared/ids.ts';
import { CARD_MARK, withoutCardMark } from '../../../shared/markdown/mark.ts';
import { paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { cardHash } from '../../../shared/store/chain.ts';
import { choiceTexts } from '../../../shared/texts/choices.ts';
import type { Button, Sender } from '../../../shared/wire/channel.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import type { Incoming } from '../intake/message.ts';
import { addressOf, notify, orderInTurn, type Place, placeIn, send } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { clearTimer, DAY, setTimer } from '../store/timers.ts';
import { type Binding, hashCode, newCode, signOption } from './signing.ts';

export const MOST_OPTIONS = 25;
const LABEL_CHARS = 60;
/** A longer card may be cut to its opening, so its code goes on top. */
const SHORT_CARD_CHARS = 1500;

export interface Option extends Omit<Button, 'data'> {
  value: string;
}

export interface ChoiceRow extends Binding {
  room: number;
  thread: string | null;
  run: string | null;
  request: string | null;
  summary: string;
  options: string;
  payload: Buffer | null;
  card: string;
  expiresAt: number;
  closedAt: number | null;
  outcome: string | null;
}

export interface Choice<Payload = unknown> extends Omit<ChoiceRow, 'payload' | 'options'> {
  place: Place;
  options: Option[];
  payload: Payload;
}

export interface Decision {
  by: Sender;
  /** The option's value, or `typed`. */
  value: string;
  typed?: string;
}

export interface ChoiceKind<Payload> {
  name: string;
  /** Besides being the person whom it was offered to. */
  operatorOnly?: boolean;
  /** The principal's next message in that conversation is an answer too. */
  takesText?: boolean;
  /** Returns what the card says from now on, unless a new choice has replaced it. */
  decide(gw: Gateway, choice: Choice<Payload>, decision: Decision): string | undefined;
  /** Likewise, when nobody decided in time. */
  expire?(gw: Gateway, choice: Choice<Payload>): string | undefined;
}

export interface Offer<Payload> {
  place: Place;
  principal: string;
  text: string;
  /** The path of what `text` shows only the opening of. */
  whole?: string;
  /** Shown after `text`, but not kept with the choice. `digest` must then cover it. */
  unstored?: string;
  summary?: string;
  options: Option[];
  payload: Payload;
  openFor?: number;
  run?: string;
  request?: string;
  /** Of what is being decided, where that is more than the text. */
  digest?: string;
  /** Takes over that choice's chat message. */
  replaces?: Choice;
  /** Makes no sound, as when it answers a command. */
  quiet?: boolean;
}

export const toChoice = (gw: Gateway, row: ChoiceRow): Choice => ({
  ...row,
  place: { ...placeIn(row), session: row.session ?? undefined },
  options: JSON.parse(row.options),
  payload: row.payload && gw.vault.open(row.payload),
});

export function findChoice(gw: Gateway, id: string) {
  const row = gw.db.get<ChoiceRow>`SELECT * FROM choices WHERE id = ${id}`;
  return row && toChoice(gw, row);
}

export const openChoicesOf = (gw: Gateway, run: string) =>
  gw.db.all<ChoiceRow>`SELECT * FROM choices WHERE run = ${run} AND closedAt IS NULL ORDER BY rowid`.map((row) =>
    toChoice(gw, row),
  );

function unusedCode(gw: Gateway, { channel, chat }: Place): string {
  const code = newCode();
  const taken = gw.db.get`SELECT 1 FROM choices
    WHERE channel = ${channel} AND chat = ${chat.id} AND closedAt IS NULL AND code = ${hashCode(gw.keys.choices, code)}`;
  return taken ? unusedCode(gw, { channel, chat }) : code;
}

function rewrite(gw: Gateway, { place, card }: Pick<Choice, 'place' | 'card'>, text: string, buttons?: Button[]) {
  orderInTurn(
    gw,
    place,
    { type: 'edit', to: addressOf(place), message: card, text: gw.scrub(text), buttons },
    { card },
  );
}

export function offer<Payload>(gw: Gateway, kind: ChoiceKind<Payload>, given: Offer<Payload>) {
  const { place, principal, whole, openFor = DAY } = given;
  const can = capabilitiesOf(gw, place.channel);
  const now = Date.now();
  const id = newId();
  const scrubbed = gw.scrub(given.text);
  const head = scrubbed.startsWith(CARD_MARK) ? CARD_MARK : '';
  const shown = head + withoutCardMark(scrubbed.slice(head.length));
  const options = given.options
    .slice(0, MOST_OPTIONS)
    .map((option) => ({ ...option, label: shorten(withoutCardMark(gw.scrub(option.label)), LABEL_CHARS) }));
  const digest = given.digest ?? sha256(shown);
  const binding = {
    id,
    kind: kind.name,
    channel: place.channel,
    chat: place.chat.id,
    session: place.session ?? null,
    principal,
    digest,
  };
  const code = can.buttons ? undefined : unusedCode(gw, place);
  const card = (can.edit && given.replaces?.card) || id;

  gw.db
    .run`INSERT INTO choices (id, kind, channel, chat, room, thread, session, principal, run, request, digest, shown, summary,
      options, payload, takesText, code, card, createdAt, expiresAt)
    VALUES (${id}, ${kind.name}, ${place.channel}, ${place.chat.id}, ${place.chat.room}, ${place.thread}, ${place.session},
      ${principal}, ${given.run}, ${given.request}, ${digest}, ${shown}, ${gw.scrub(given.summary ?? '')}, ${JSON.stringify(options)},
      ${gw.vault.seal(given.payload)}, ${kind.takesText ?? false}, ${code && hashCode(gw.keys.choices, code)}, ${card}, ${now}, ${Math.ceil(now + openFor)})`;
  setTimer(gw, 'choice', id, now + openFor);
  const offered = { choice: id, kind: kind.name, to: actorOf(place.channel, principal), chat: place.chat.id };
  audit(
    gw,
    'choice.offered',
    { session: place.session, run: given.run },
    { ...offered, shown: cardHash(shown, JSON.stringify(options)) },
  );

  const howToAnswer = code && choiceTexts[gw.language].howToAnswer(code, options);
  const body = paragraphs(shown, given.unstored && withoutCardMark(given.unstored));
  const text = body.length > SHORT_CARD_CHARS ? paragraphs(howToAnswer, body) : paragraphs(body, howToAnswer);
  const buttons = code
    ? undefined
    : options.map(({ label, style }, index) => ({ label, style, data: signOption(gw.keys.choices, binding, index) }));
  if (card !== id) rewrite(gw, { place, card }, text, buttons);
  else send(gw, place, { kind: given.quiet ? 'notice' : 'card', text, whole, buttons }, { card, run: given.run });
  return id;
}

/** Offers a choice to a message's sender, where they wrote. */
export const offerInReply = <Payload>(
  gw: Gateway,
  kind: ChoiceKind<Payload>,
  message: Incoming,
  card: Omit<Offer<Payload>, 'place' | 'principal'>,
) => void offer(gw, kind, { ...card, place: message, principal: message.sender.id });

/** The single UPDATE that closes a choice. A decision counts only before the expiry. */
export function spend(gw: Gateway, choice: Choice, outcome: string, decidedBy?: string) {
  const now = Date.now();
  const spent = gw.db
    .run`UPDATE choices SET closedAt = ${now}, outcome = ${outcome}, decidedBy = ${decidedBy}, payload = NULL
    WHERE id = ${choice.id} AND closedAt IS NULL AND (${decidedBy} IS NULL OR expiresAt > ${now})`;
  if (!spent) return false;
  clearTimer(gw, 'choice', choice.id);
  clearTimer(gw, 'reminder', choice.id);
  const detail = { choice: choice.id, kind: choice.kind, outcome, digest: choice.digest };
  audit(
    gw,
    decidedBy ? 'choice.decided' : 'choice.closed',
    { actor: decidedBy, session: choice.session, run: choice.run },
    detail,
  );
  return true;
}

/** Shrinks the card to its outcome and takes its buttons away. */
export function closeCard(gw: Gateway, choice: Choice, note: string) {
  if (capabilitiesOf(gw, choice.channel).edit) rewrite(gw, choice, withoutCardMark(paragraphs(choice.summary, note)));
  else notify(gw, choice.place, note);
}

export function withdraw(gw: Gateway, choice: Choice, note: string) {
  if (spend(gw, choice, 'withdrawn')) closeCard(gw, choice, note);
}
