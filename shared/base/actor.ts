/** How the audit log names a person: the channel's name, a colon, and the person's id on that channel. */
export const actorOf = (channel: string, sender: string | null) => `${channel.replace('channel-', '')}:${sender}`;
