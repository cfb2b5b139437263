// Where there are no buttons, a choice is answered with `ok CODE`, `no CODE` or `<number> CODE`.
import { choiceTexts } from '../../../shared/texts/choices.ts';
import { audit, authorOf } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import type { Incoming } from '../intake/message.ts';
import { notify } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { decide } from './answer.ts';
import { type Choice, type ChoiceRow, toChoice } from './choices.ts';
import { hashCode } from './signing.ts';

const MOST_WRONG_CODES = 5;
/** Copying the line from the card brings its backticks along. */
const SHAPE = /^[\s`]*(ok|no|\d{1,2})[.,]?\s+([a-z\d]{4})[\s`.!]*$/i;
const WORD = /(?<![a-z\d])[a-z\d]{4}(?![a-z\d])/gi;
const CODE_ON_CARD = /(?<=\b(?:ok|no|\d{1,2}) )[A-Z\d]{4}(?=`? →)/g;
const HIDDEN = '[code]';

/** Guesses count against the session, so that a new card gives no new tries. */
const scopeOf = (choice: Choice) => choice.session ?? choice.id;
const wrongCodes = (gw: Gateway, scope: string) => gw.db.count`SELECT count FROM wrongCodes WHERE scope = ${scope}`;

function optionFor({ options }: Choice, word: string) {
  if (word === 'ok') return options.length === 1 ? options[0] : options.find((option) => option.style === 'good');
  return word === 'no' ? options.find((option) => option.style === 'danger') : options[Number(word) - 1];
}

function countWrongCode(gw: Gateway, message: Incoming, guessable: Choice[]) {
  const texts = choiceTexts[gw.language];
  const scopes = [...new Set(guessable.map(scopeOf))];
  for (const scope of scopes)
    gw.db.run`INSERT INTO wrongCodes VALUES (${scope}, 1) ON CONFLICT DO UPDATE SET count = count + 1`;
  const closed = scopes.some((scope) => wrongCodes(gw, scope) === MOST_WRONG_CODES);
  audit(gw, closed ? 'code.closed' : 'code.wrong', { actor: authorOf(message) });
  notify(gw, message, closed ? texts.codesClosed : texts.wrongCode);
}

/** A code that comes back among other words, as in a quoted card, must not reach a prompt or a title. */
export function withoutCodes(gw: Gateway, message: Incoming): Incoming {
  if (capabilitiesOf(gw, message.channel).buttons) return message;
  const open = gw.db.all<{ code: string }>`SELECT code FROM choices
    WHERE channel = ${message.channel} AND chat = ${message.chat.id} AND closedAt IS NULL`.map(({ code }) => code);
  const isOpen = (word: string) => open.length > 0 && open.includes(hashCode(gw.keys.choices, word));
  const hide = (text: string) =>
    text.replace(CODE_ON_CARD, HIDDEN).replace(WORD, (word) => (isOpen(word) ? HIDDEN : word));
  return { ...message, text: hide(message.text), quote: message.quote && hide(message.quote) };
}

/** Returns whether the message had the shape of a code. Such a message never reaches an agent. */
export function answerByCode(gw: Gateway, message: Incoming) {
  const [, word, code] = SHAPE.exec(message.text) ?? [];
  if (!word || !code || capabilitiesOf(gw, message.channel).buttons) return false;
  const texts = choiceTexts[gw.language];
  const open = gw.db.all<ChoiceRow & { code: string }>`SELECT * FROM choices
    WHERE channel = ${message.channel} AND chat = ${message.chat.id} AND closedAt IS NULL AND principal = ${message.sender.id}`;
  const guessable = open
    .map((row) => toChoice(gw, row))
    .filter((choice) => wrongCodes(gw, scopeOf(choice)) < MOST_WRONG_CODES);
  const meant = open.find((row) => row.code === hashCode(gw.keys.choices, code));
  const choice = guessable.find(({ id }) => id === meant?.id);

  if (message.forwardedFrom || message.edited) notify(gw, message, texts.codeNotTyped);
  else if (!open.length) notify(gw, message, texts.noOpenCard);
  else if (!guessable.length) audit(gw, 'code.ignored', { actor: authorOf(message) });
  else if (!choice) countWrongCode(gw, message, guessable);
  else {
    const option = optionFor(choice, word.toLowerCase());
    const refusal = option ? decide(gw, choice, { by: message.sender, value: option.value }).text : texts.noSuchOption;
    if (refusal) notify(gw, message, refusal);
  }
  return true;
}
