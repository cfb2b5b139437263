// Names for the kinds of message that Caraka cannot read and has specific advice for. A channel may report other kinds
// too.

/**
 * The kind for a message that can be viewed only once. The gateway matches it as a prefix, so a channel may add words
 * after it.
 */
export const VIEW_ONCE = 'view once';
/**
 * The kind for a message that mentions the bot's role instead of the bot itself. The platform withholds the text of
 * such a message.
 */
export const ROLE_MENTION = 'role mention';
