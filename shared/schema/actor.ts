/** How the audit log names a person: `telegram:88123456`. */
export const actorOf = (channel: string, sender: string | null) => `${channel.replace('channel-', '')}:${sender}`;
