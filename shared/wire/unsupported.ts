// The kinds of unsupported message for which the reply has advice of its own. A channel may name any other kind too.

/** A kind may also start with this, where the channel is not sure. */
export const VIEW_ONCE = 'view once';
/** The message mentions the bot's role, and the platform withholds its words. */
export const ROLE_MENTION = 'role mention';
