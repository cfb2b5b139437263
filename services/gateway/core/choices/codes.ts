// Where there are no buttons, a choice is answered with `ok CODE`, `no CODE` or `<number> CODE`.

import { ANSWER_WITH_CODE } from '../../../../shared/base/reply-code.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { authorOf } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { decide } from './decide.ts';
import { optionsAt } from './draw.ts';
import type { Option } from './kind.ts';
import { hashCode } from './signing.ts';
import type { ChoiceRow, Delivery } from './store.ts';
import { findChoice, openDeliveriesIn, recordWrongCode, wasCodeGivenTo, wrongCodeCount } from './store.ts';
import { choiceTexts } from './texts.ts';

const MAX_WRONG_CODES = 5;
const FOUR_CHARACTER_WORD = /(?<![a-z\d])[a-z\d]{4}(?![a-z\d])/gi;
const CODE_IN_QUOTED_CARD = /(?<=\b(?:ok|no|\d{1,2}) )[A-Z\d]{4}(?=`? →)/g;
const PLAIN_WORD = /^[A-Za-z][a-z]{3}$/;
const CODE_PLACEHOLDER = '[code]';

interface OpenCard {
  choice: ChoiceRow;
  delivery: Delivery;
}

/** Wrong codes are counted for the whole session, so that a new card does not reset the limit on guesses. */
const guessScopeOf = ({ choice }: OpenCard) => choice.session ?? choice.id;

const openCardsOfSender = (gw: Gateway, message: Incoming) =>
  openDeliveriesIn(gw, message).flatMap((delivery) => {
    const choice = delivery.code && delivery.recipient === message.sender.id && findChoice(gw, delivery.choice);
    return choice ? { choice, delivery } : [];
  });

/** Whether the message has the form of an answer, and its sender has a card open in that chat. */
export const mayAnswerOpenCard = (gw: Gateway, message: Incoming) =>
  ANSWER_WITH_CODE.test(message.text) && openCardsOfSender(gw, message).length > 0;

function findOptionForAnswer(options: Option[], word: string) {
  if (word === 'ok') return options.length === 1 ? options[0] : options.find((option) => option.style === 'good');
  return word === 'no' ? options.find((option) => option.style === 'danger') : options[Number(word) - 1];
}

function refuseWrongCode(gw: Gateway, message: Incoming, answerableCards: OpenCard[]) {
  const texts = choiceTexts[gw.language];
  const guessScopes = [...new Set(answerableCards.map(guessScopeOf))];
  for (const scope of guessScopes) recordWrongCode(gw, scope);
  const wasLastTry = guessScopes.some((scope) => wrongCodeCount(gw, scope) === MAX_WRONG_CODES);
  audit(gw, wasLastTry ? 'code.closed' : 'code.wrong', { actor: authorOf(message) });
  notify(gw, message, wasLastTry ? texts.codesClosed : texts.wrongCode);
}

/**
 * Replaces reply codes in a message with `[code]`, so that no code reaches the agent or a session's title. A message
 * can hold a code when, for example, it quotes a card.
 */
export function withoutCodes(gw: Gateway, message: Incoming): Incoming {
  if (capabilitiesOf(gw, message.channel).buttons) return message;
  const hashesOfCardCodes = openDeliveriesIn(gw, message).map(({ code }) => code);
  const isCodeOfOpenCard = (word: string) =>
    hashesOfCardCodes.length > 0 && hashesOfCardCodes.includes(hashCode(gw, word));
  const hideCodes = (text: string) =>
    text
      .replace(CODE_IN_QUOTED_CARD, CODE_PLACEHOLDER)
      .replace(FOUR_CHARACTER_WORD, (word) => (isCodeOfOpenCard(word) ? CODE_PLACEHOLDER : word));
  return { ...message, text: hideCodes(message.text), quote: message.quote && hideCodes(message.quote) };
}

/**
 * Decides a choice from a typed answer such as `ok AB2C`. Returns true if the message is meant as one, even with a wrong
 * code. The caller must then keep the message from the agent.
 */
export function decideByCode(gw: Gateway, message: Incoming) {
  const [, answerWord, code] = ANSWER_WITH_CODE.exec(message.text) ?? [];
  if (!answerWord || !code || capabilitiesOf(gw, message.channel).buttons) return false;
  const texts = choiceTexts[gw.language];
  const sendersCards = openCardsOfSender(gw, message);
  const codeHash = hashCode(gw, code);
  const isOldCode = () =>
    !sendersCards.some(({ delivery }) => delivery.code === codeHash) && wasCodeGivenTo(gw, message, codeHash);
  // With no card to answer, "no idea" and "ok done" are only words.
  if (!sendersCards.length && PLAIN_WORD.test(code) && !isOldCode()) return false;
  const answerableCards = sendersCards.filter((card) => wrongCodeCount(gw, guessScopeOf(card)) < MAX_WRONG_CODES);
  const card = answerableCards.find(({ delivery }) => delivery.code === codeHash);

  if (message.forwardedFrom || message.edited) notify(gw, message, texts.codeNotTyped);
  else if (!sendersCards.length) notify(gw, message, texts.noOpenCard);
  // An answer that is sent twice is no guess, so it must not bring its sender closer to the limit.
  else if (isOldCode()) notify(gw, message, texts.refusals.spent);
  else if (!answerableCards.length) audit(gw, 'code.ignored', { actor: authorOf(message) });
  else if (!card) refuseWrongCode(gw, message, answerableCards);
  else {
    const option = findOptionForAnswer(optionsAt(card.choice, card.delivery), answerWord.toLowerCase());
    const refusalText = option
      ? decide(gw, card.delivery, { by: message.sender, value: option.value })?.text
      : texts.noSuchOption;
    if (refusalText) notify(gw, message, refusalText);
  }
  return true;
}
