// The people's side of the fake Discord. Each act sends the event that Discord would.
import { now } from '../../until.ts';
import type { Socket } from './socket.ts';
import { APP, type Channel, type Message, OWNER, ROOM, type World, wireUser } from './world.ts';

export interface Sending {
  from?: string;
  /** A channel or a thread. The sender's direct chat unless given. */
  channel?: string;
  /** The message to reply to. The reply pings its author. */
  replyTo?: Message;
  files?: Message['files'];
  embeds?: Message['embeds'];
  flags?: number;
  /** Merged into the message on the wire. */
  fields?: object;
}

export function createPeople(world: World, socket: Socket) {
  const announce = (type: string, message: Message) =>
    socket.dispatch(type, { ...world.wireMessage(message), guild_id: world.guildOf(message.channel) });

  function interact(type: number, from: string, channel: string, fields: object) {
    const [id, guild_id] = [world.nextId(), world.guildOf(channel)];
    const token = `made-up-interaction-${id}-token`;
    const actor = guild_id
      ? { member: { user: wireUser(from), roles: [], permissions: '8' } }
      : { user: wireUser(from) };
    const place = world.channels.get(channel);
    world.interactions.set(token, { id, at: now(), channel, isTap: type === 3 });
    const where = { guild_id, channel_id: channel, channel: place && world.wireChannel(place) };
    return socket.dispatch('INTERACTION_CREATE', {
      id,
      type,
      token,
      application_id: APP,
      ...where,
      ...actor,
      ...fields,
    });
  }

  function make(channel: Omit<Channel, 'id'> & { id?: string }) {
    const made = world.add(channel);
    socket.dispatch(made.parent ? 'THREAD_CREATE' : 'CHANNEL_CREATE', world.wireChannel(made));
    return made;
  }

  return {
    say(content: string, { from = OWNER, channel = world.directChat(from).id, ...rest }: Sending = {}) {
      const message = world.store({ content, from, channel, pings: rest.replyTo?.from, ...rest });
      Object.assign(world.channels.get(channel) ?? {}, { archived: false });
      announce('MESSAGE_CREATE', message);
      return message;
    },
    redeliver: (message: Message) => announce('MESSAGE_CREATE', message),
    /** Without new content, this is the update that Discord sends when it adds a link preview. */
    edit(message: Message, content?: string) {
      if (content) Object.assign(message, { content, editedAt: new Date().toISOString() });
      announce('MESSAGE_UPDATE', message);
    },
    /** Taps a button that carries `data`, whether or not the message has one. Returns the time of sending. */
    tap: (message: Message, data: string, from = OWNER) =>
      interact(3, from, message.channel, {
        message: world.wireMessage(message),
        data: { component_type: 2, custom_id: data },
      }),
    /** Only a command that the bot has registered can be given, with the options that it has. Returns the time of sending. */
    slash(
      name: string,
      text?: string,
      { from = OWNER, channel = world.directChat(from).id, files = [] }: Sending = {},
    ) {
      const command = world.commands.find((each) => each.name === name);
      const option = (type: number, value: string) => {
        const found = command?.options?.find((each) => each.type === type);
        if (!found) throw new Error(`/${name} has no option of type ${type}`);
        return { type, name: found.name, value };
      };
      if (!command) throw new Error(`/${name} is not registered`);
      const uploads = files.length ? world.wireFiles(world.store({ from, channel: '', content: '', files })) : [];
      const options = [...(text ? [option(3, text)] : []), ...uploads.map(({ id }) => option(11, id))];
      const resolved = { attachments: Object.fromEntries(uploads.map((upload) => [upload.id, upload])) };
      return interact(2, from, channel, { data: { type: 1, name, ...(options.length && { options, resolved }) } });
    },
    createChannel: (settings: Partial<Channel> = {}) => make({ type: 0, name: 'room', ...settings }),
    /** A thread that a person makes. With `id`, it starts from that message. */
    createThread: (name: string, settings: Partial<Channel> = {}) =>
      make({ type: 11, name, parent: ROOM, owner: OWNER, ...settings }),
    deleteThread(id: string) {
      const thread = world.channels.get(id);
      if (thread) socket.dispatch('THREAD_DELETE', world.wireChannel(thread));
      for (const message of world.history(id)) message.deleted = true;
      world.channels.delete(id);
    },
  };
}
