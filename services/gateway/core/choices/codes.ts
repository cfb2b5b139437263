// Where there are no buttons, a choice is answered with `ok CODE`, `no CODE` or `<number> CODE`.

import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { authorOf } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { decide } from './close.ts';
import type { Option } from './kind.ts';
import { optionsOf } from './kind.ts';
import { hashCode } from './signing.ts';
import type { ChoiceRow } from './store.ts';
import { countWrongCode, openChoicesIn, wrongCodeCount } from './store.ts';
import { choiceTexts } from './texts.ts';

const MAX_WRONG_CODES = 5;
/** Matches an answer such as `ok AB2C`. Backticks are allowed, since people copy them from the card with the code. */
const ANSWER_WITH_CODE = /^[\s`]*(ok|no|\d{1,2})[.,]?\s+([a-z\d]{4})[\s`.!]*$/i;
const FOUR_CHARACTER_WORD = /(?<![a-z\d])[a-z\d]{4}(?![a-z\d])/gi;
const CODE_ON_CARD = /(?<=\b(?:ok|no|\d{1,2}) )[A-Z\d]{4}(?=`? →)/g;
const CODE_PLACEHOLDER = '[code]';

/** Wrong codes are counted for the whole session, so that a new card does not reset the limit on guesses. */
const guessScopeOf = (choice: ChoiceRow) => choice.session ?? choice.id;

function optionFor(options: Option[], word: string) {
  if (word === 'ok') return options.length === 1 ? options[0] : options.find((option) => option.style === 'good');
  return word === 'no' ? options.find((option) => option.style === 'danger') : options[Number(word) - 1];
}

function refuseWrongCode(gw: Gateway, message: Incoming, answerableChoices: ChoiceRow[]) {
  const texts = choiceTexts[gw.language];
  const scopes = [...new Set(answerableChoices.map(guessScopeOf))];
  for (const scope of scopes) countWrongCode(gw, scope);
  const wasLastTry = scopes.some((scope) => wrongCodeCount(gw, scope) === MAX_WRONG_CODES);
  audit(gw, wasLastTry ? 'code.closed' : 'code.wrong', { actor: authorOf(message) });
  notify(gw, message, wasLastTry ? texts.codesClosed : texts.wrongCode);
}

/** Hides card codes in a message, as in a quoted card, so that none reaches a prompt or a title. */
export function withoutCodes(gw: Gateway, message: Incoming): Incoming {
  if (capabilitiesOf(gw, message.channel).buttons) return message;
  const openCodeHashes = openChoicesIn(gw, message).map(({ code }) => code);
  const isOpenCode = (word: string) => openCodeHashes.length > 0 && openCodeHashes.includes(hashCode(gw, word));
  const hideCodes = (text: string) =>
    text
      .replace(CODE_ON_CARD, CODE_PLACEHOLDER)
      .replace(FOUR_CHARACTER_WORD, (word) => (isOpenCode(word) ? CODE_PLACEHOLDER : word));
  return { ...message, text: hideCodes(message.text), quote: message.quote && hideCodes(message.quote) };
}

/** Returns whether the message had the shape of an answer with a code. Such a message never reaches an agent. */
export function decideByCode(gw: Gateway, message: Incoming) {
  const [, word, code] = ANSWER_WITH_CODE.exec(message.text) ?? [];
  if (!word || !code || capabilitiesOf(gw, message.channel).buttons) return false;
  const texts = choiceTexts[gw.language];
  const sendersChoices = openChoicesIn(gw, message).filter(({ principal }) => principal === message.sender.id);
  const answerableChoices = sendersChoices.filter(
    (choice) => wrongCodeCount(gw, guessScopeOf(choice)) < MAX_WRONG_CODES,
  );
  const choice = answerableChoices.find((row) => row.code === hashCode(gw, code));

  if (message.forwardedFrom || message.edited) notify(gw, message, texts.codeNotTyped);
  else if (!sendersChoices.length) notify(gw, message, texts.noOpenCard);
  else if (!answerableChoices.length) audit(gw, 'code.ignored', { actor: authorOf(message) });
  else if (!choice) refuseWrongCode(gw, message, answerableChoices);
  else {
    const option = optionFor(optionsOf(choice), word.toLowerCase());
    const refusal = option ? decide(gw, choice, { by: message.sender, value: option.value })?.text : texts.noSuchOption;
    if (refusal) notify(gw, message, refusal);
  }
  return true;
}
