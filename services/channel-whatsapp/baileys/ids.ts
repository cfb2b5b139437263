// The ids of the messages that Caraka sends. In a user's chat with themselves, only the id tells Caraka's messages
// from the user's. Each id therefore ends in a checksum, which can be recognised after a restart with no stored list.
import { sha256 } from '../../../shared/base/ids.ts';

const ID_CHARS_BEFORE_CHECKSUM = 16;
const withChecksum = (prefix: string) => prefix + sha256(`caraka ${prefix}`).slice(0, 6).toUpperCase();

/** A message id in the format of WhatsApp Web. A retry has the same `key`, so it gets the same id. */
export const ownId = (key: string) => withChecksum(`3EB0${key.toUpperCase()}`.slice(0, ID_CHARS_BEFORE_CHECKSUM));

export const isOwnId = (id: string) => id === withChecksum(id.slice(0, ID_CHARS_BEFORE_CHECKSUM));
