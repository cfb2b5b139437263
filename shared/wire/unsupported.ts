// The kinds of unsupported message for which the gateway's reply gives specific advice. A channel may name other kinds
// too.

/** A view-once message. A channel that is not sure may send a longer kind that starts with these words. */
export const VIEW_ONCE = 'view once';
/** The message mentions the bot's role instead of the bot, so the platform withholds its text. */
export const ROLE_MENTION = 'role mention';
