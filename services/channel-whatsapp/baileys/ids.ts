// The ids of Caraka's own messages. In a chat with oneself nothing else tells them from the user's, so each one
// carries its own check, which no restart can lose.
import { sha256 } from '../../../shared/base/ids.ts';

const STEM_CHARS = 16;
const withCheck = (stem: string) => stem + sha256(`caraka ${stem}`).slice(0, 6).toUpperCase();

/** In the form that WhatsApp Web uses. A repeated attempt has the same `key`, and so is the same message. */
export const ownId = (key: string) => withCheck(`3EB0${key.toUpperCase()}`.slice(0, STEM_CHARS));

export const isOwnId = (id: string) => id === withCheck(id.slice(0, STEM_CHARS));
