// The REST routes that a bridge needs. Any other is refused as unknown.
import { now } from '../../until.ts';
import { type Body, contentIn, sized } from './content.ts';
import { demand, Refusal, tooManyRequests } from './refusal.ts';
import type { Socket } from './socket.ts';
import {
  APP,
  BITS,
  BOT,
  BOT_ROLE,
  bitsOf,
  type Channel,
  GUILD,
  type Message,
  type Right,
  TEAM_ROLE,
  type World,
  wireUser,
} from './world.ts';

export interface Request {
  /** The ids and tokens in the path. */
  ids: string[];
  query: URLSearchParams;
  body: Body;
  files: Message['files'];
}

const RENAME_WINDOW_MS = 600_000;
const NONCE_MS = 180_000;

export function createRoutes(world: World, socket: Socket): Record<string, (request: Request) => unknown> {
  const { channels, wireChannel, wireMessage } = world;
  const byNonce = new Map<string, Message>();
  const may = ({ id, parent }: Channel, right: Right) => !channels.get(parent ?? id)?.denied?.includes(right);
  const announce = (type: string, message: Message) =>
    socket.dispatch(type, { ...wireMessage(message), guild_id: world.guildOf(message.channel) });

  function channelAt(id = '', ...needs: Right[]) {
    const channel = channels.get(id);
    if (!channel) throw new Refusal(404, 10003, 'Unknown Channel');
    if (!may(channel, 'view')) throw new Refusal(403, 50001, 'Missing Access');
    const inPlace = (right: Right) => (right === 'send' && channel.parent ? 'sendInThreads' : right);
    if (needs.some((right) => !may(channel, inPlace(right)))) throw new Refusal(403, 50013, 'Missing Permissions');
    return channel;
  }

  function awake(channel: Channel) {
    if (channel.archived) throw new Refusal(400, 50083, 'Thread is archived');
    return channel;
  }

  function messageAt([channel, id = '']: string[]) {
    awake(channelAt(channel));
    const message = world.messages.get(id);
    if (!message || message.deleted || message.channel !== channel) throw new Refusal(404, 10008, 'Unknown Message');
    return message;
  }

  function ownMessageAt(ids: string[]) {
    const message = messageAt(ids);
    if (message.from !== BOT) throw new Refusal(403, 50005, 'Cannot edit a message authored by another user');
    return message;
  }

  function startThread({ ids, body }: Request) {
    const parent = channelAt(ids[0], 'createThreads');
    if (parent.type !== 0) throw new Refusal(400, 50024, 'Cannot execute action on this channel type');
    demand(sized(body.name, 100), 'name must be between 1 and 100 in length');
    demand([60, 1440, 4320, 10080].includes(body.auto_archive_duration ?? 60), 'auto_archive_duration');
    const id = ids[1] && messageAt(ids).id;
    if (id && channels.has(id)) throw new Refusal(400, 160004, 'A thread has already been created for this message');
    const thread = world.add({ id, type: id ? 11 : (body.type ?? 12), name: body.name, parent: parent.id, owner: BOT });
    world.show({ kind: 'thread', channel: thread.id, text: `${body.name}` });
    socket.dispatch('THREAD_CREATE', wireChannel(thread));
    return wireChannel(thread);
  }

  function rename(thread: Channel, name: string) {
    demand(sized(name, 100), 'name must be between 1 and 100 in length');
    const recent = (thread.renamedAt ?? []).filter((t) => now() - t < RENAME_WINDOW_MS);
    if (recent.length >= 2) throw tooManyRequests((Math.min(...recent) + RENAME_WINDOW_MS - now()) / 1000);
    Object.assign(thread, { name, renamedAt: [...recent, now()] });
    world.show({ kind: 'thread', channel: thread.id, text: name });
  }

  const aside = (channel: string, body: Body) =>
    world.show({ kind: (body.flags ?? 0) & 64 ? 'aside' : 'send', channel, text: contentIn(body).text });

  return {
    'GET /gateway/bot': () => ({ url: socket.url(), shards: 1, session_start_limit: socket.allowance }),
    'GET /applications/@me': () => world.application,
    'PUT /applications/:/commands'({ ids, body }) {
      if (ids[0] !== APP) throw new Refusal(403, 20012, 'You are not authorized to perform this action');
      type Named = { name: string; description: string; options?: (Named & { type: number })[] };
      const commands = body as Named[];
      for (const { name, description } of commands.flatMap((command) => [command, ...(command.options ?? [])]))
        demand(/^[-_a-z\d]{1,32}$/.test(name) && sized(description, 100), `the command ${name}`);
      demand(new Set(commands.map(({ name }) => name)).size === commands.length, 'command names must be unique');
      world.commands.splice(0, Infinity, ...commands);
      return commands.map((command, index) => ({ ...command, id: `${900_000_000_000_000_000n + BigInt(index)}` }));
    },
    'POST /users/@me/channels': ({ body }) => wireChannel(world.directChat(`${body.recipient_id}`)),
    'GET /guilds/:/roles': () => [
      { id: GUILD, permissions: '0' },
      { id: BOT_ROLE, permissions: bitsOf(Object.keys(BITS)), managed: true, tags: { bot_id: BOT } },
      { id: TEAM_ROLE, permissions: '0' },
    ],
    'GET /guilds/:/members/:': ({ ids }) => ({ user: wireUser(ids[1] ?? ''), roles: ids[1] === BOT ? [BOT_ROLE] : [] }),
    'GET /guilds/:/threads/active': () => ({ threads: world.activeThreads(), members: [] }),

    'GET /channels/:': ({ ids }) => wireChannel(channelAt(ids[0])),
    'PATCH /channels/:'({ ids, body: { name, archived } }) {
      const thread = channelAt(ids[0]);
      // Anyone who may write in a thread may reopen it. Only its creator may make other changes.
      if (thread.owner !== BOT && (name || archived)) throw new Refusal(403, 50013, 'Missing Permissions');
      if (thread.locked) throw new Refusal(403, 160005, 'Thread is locked');
      if (archived !== false) awake(thread);
      if (name !== undefined) rename(thread, name);
      thread.archived = archived ?? thread.archived;
      return wireChannel(thread);
    },
    'POST /channels/:/threads': startThread,
    'POST /channels/:/messages/:/threads': startThread,
    'PUT /channels/:/thread-members/:'({ ids: [id, user = ''] }) {
      const thread = awake(channelAt(id, 'send'));
      thread.members = [...(thread.members ?? []), user];
    },
    'POST /channels/:/typing': ({ ids }) =>
      void world.show({ kind: 'typing', channel: channelAt(ids[0], 'send').id, text: '' }),

    'GET /channels/:/messages'({ ids, query }) {
      const channel = channelAt(ids[0]);
      const limit = Number(query.get('limit') ?? 50);
      demand(limit >= 1 && limit <= 100, 'limit');
      const later = world.history(channel.id).filter(({ id }) => BigInt(id) > BigInt(query.get('after') ?? 0));
      const page = query.has('after') ? later.slice(0, limit) : later.slice(-limit);
      return may(channel, 'history') ? page.reverse().map((message) => wireMessage(message)) : [];
    },
    'POST /channels/:/messages'({ ids, body, files }) {
      const channel = channelAt(ids[0], 'send', files.length ? 'attach' : 'send');
      if (channel.closed) throw new Refusal(403, 50007, 'Cannot send messages to this user');
      if (channel.locked) throw new Refusal(403, 160005, 'Thread is locked');
      if (channel.type === 15) throw new Refusal(400, 50008, 'Cannot send messages in a non-text channel');
      const { nonce, enforce_nonce } = body;
      const content = contentIn(body, files);
      const first = enforce_nonce && nonce && byNonce.get(nonce);
      if (first && now() - first.t < NONCE_MS) return wireMessage(first);
      channel.archived &&= false;
      const message = world.store({ channel: channel.id, from: BOT, files, nonce, ...content });
      if (nonce) byNonce.set(nonce, message);
      world.show({ kind: 'send', channel: channel.id, text: message.text, buttons: message.buttons, message });
      announce('MESSAGE_CREATE', message);
      return wireMessage(message);
    },
    'PATCH /channels/:/messages/:'({ ids, body }) {
      const message = ownMessageAt(ids);
      const changed = contentIn({ content: message.content, ...body }, message.files);
      // What an edit leaves out stays as it was.
      const buttons = body.components ? changed.buttons : message.buttons;
      Object.assign(message, changed, { buttons, t: now(), editedAt: new Date().toISOString() });
      world.show({ kind: 'edit', channel: message.channel, text: message.text, buttons });
      announce('MESSAGE_UPDATE', message);
      return wireMessage(message);
    },
    'DELETE /channels/:/messages/:'({ ids }) {
      ownMessageAt(ids).deleted = true;
    },

    'POST /interactions/:/:/callback'({ ids: [id, token = ''], body }) {
      const interaction = world.interactions.get(token);
      if (interaction?.answered) throw new Refusal(400, 40060, 'Interaction has already been acknowledged.');
      if (!interaction || interaction.id !== id || now() - interaction.at > 3000)
        throw new Refusal(404, 10062, 'Unknown interaction');
      demand((interaction.isTap ? [4, 5, 6, 7] : [4, 5]).includes(body.type ?? 0), 'type');
      if (body.type === 4) aside(interaction.channel, body.data ?? {});
      interaction.answered = true;
    },
    'POST /webhooks/:/:'({ ids: [app, token = ''], body }) {
      const interaction = world.interactions.get(token);
      if (app !== APP || !interaction?.answered) throw new Refusal(404, 10015, 'Unknown Webhook');
      if (now() - interaction.at > 900_000) throw new Refusal(401, 50027, 'Invalid Webhook Token');
      aside(interaction.channel, body);
      return { id: world.nextId() };
    },
  };
}
