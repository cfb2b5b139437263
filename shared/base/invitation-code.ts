// The form of an invitation's code. It has only characters that fit in a link, and is read in either case, since phone
// keyboards add capitals.
import { randomInt } from 'node:crypto';

/** Letters and digits, without those that are easily mistaken for each other. */
const ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';
/** Twenty characters hold 99 bits, so guesses need no limit. */
const LENGTH = 20;
const PREFIX = 'caraka-join-';
const CODE_PATTERN = new RegExp(`${PREFIX}[${ALPHABET}]{${LENGTH}}`, 'i');

export const newInvitationCode = () =>
  PREFIX + Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');

export const findInvitationCode = (text = '') => CODE_PATTERN.exec(text)?.[0].toLowerCase();
