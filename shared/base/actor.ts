/** A channel's name in the config, from its name on the wire. */
export const channelNameOf = (channel: string) => channel.replace('channel-', '');

/** How the audit log names a person: the channel's name, a colon, and the person's id on that channel. */
export const actorOf = (channel: string, sender: string | null) => `${channelNameOf(channel)}:${sender}`;
