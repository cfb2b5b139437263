// What the Slack app must have for the channel to work.

export const BOT_SCOPES = [
  'chat:write',
  'commands',
  // Receive messages, and read those that came while Caraka was offline.
  'im:history',
  'channels:history',
  'groups:history',
  // Find a person's direct chat.
  'im:write',
  // Learn a channel's name, and whether the bot is in it.
  'channels:read',
  'groups:read',
  'files:read',
  'files:write',
  // Events carry no names.
  'users:read',
] as const;

/** A mention is a message too, so `app_mention` would only deliver it twice. */
export const BOT_EVENTS = ['message.im', 'message.channels', 'message.groups'] as const;

/** The app's one slash command, as in `/caraka status`. Slack reserves names such as `/status` for itself. */
export const SLASH_COMMAND = '/caraka';

/** What begins a command in a message. Slack's apps never send a message that begins with a slash. */
export const COMMAND_PREFIX = '!';
