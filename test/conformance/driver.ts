// What the conformance suite needs from a platform, and a bridge on any number of platforms at once.
import { type Channel, type CoreOptions, startCore } from '../support/core.ts';
import { onlyStops } from '../support/progress.ts';

export type Core = Awaited<ReturnType<typeof startCore>>;
/** Telegram and Discord also take anybody's id. */
export type Who = 'operator' | 'stranger' | { id: string };

/** One of the bot's messages, as it reads now. */
export interface Seen {
  id: string;
  /** Without formatting. For a file, its content. */
  text: string;
  /** The labels that can be chosen, whether by button, list or code. */
  options: string[];
  /** When it was sent or last edited, on the clock of `now()`. */
  t: number;
}

/** A platform's far end, with what it adds to a bridge, as seen from a direct chat. The default `who` is the operator. */
export interface Platform extends Channel {
  /** Runs once the home is written, before any service starts. */
  prepare?: CoreOptions['prepare'];
  /** Runs once the services are ready. */
  join?(core: Core): unknown;
  say(text: string, who?: Who): unknown;
  attach?(name: string, content: string, caption: string): unknown;
  /** What the bot has left in that person's chat, oldest first. */
  seen(who?: Who): Seen[];
  /** Every text that was on the operator's screen at some time, previews included. */
  glimpsed?(): string[];
  /** Taps the option with this label, or types its code. */
  choose(card: Seen, label: string, who?: Who): unknown;
  /** Opens the card's Mini App, and returns the address that the app loads. */
  openApp?(card: Seen): string | undefined;
  /** Delivers the last message again, as the platform does when it missed the confirmation. */
  redeliver?(): unknown;
  /** Refuses the next message that holds `text` for about a second. Returns how to count the refusals. */
  rateLimit?(text: string): () => number;
  /** `kill -9` of the channel, and a new start. The default does that to each of `services`. */
  crash?(): unknown;
}

const matches = (text: string, pattern: RegExp | string) =>
  typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0;

export function createUser(platform: Platform, core: Core) {
  const stamp = ({ id, text, options }: Seen) => JSON.stringify([id, text, options]);
  const offered = new Set<string>();
  let old = new Set<string>();
  /** What was sent or changed since the user last wrote. */
  const news = () => platform.seen().filter((seen) => !old.has(stamp(seen)));
  function mark() {
    old = new Set(platform.seen().map(stamp));
  }

  return {
    platform,
    news,
    mark,
    async say(text: string) {
      mark();
      await platform.say(text);
    },
    sees: (pattern: RegExp | string) =>
      core.until(`a message with ${pattern}`, () => news().find(({ text }) => matches(text, pattern))),
    /** The next message with options. */
    async card(pattern: RegExp | string = '') {
      const isNew = (seen: Seen) => seen.options.length > 0 && !onlyStops(seen.options) && !offered.has(stamp(seen));
      const card = await core.until(`a card ${pattern}`, () =>
        news().find((seen) => isNew(seen) && matches(seen.text, pattern)),
      );
      offered.add(stamp(card));
      return card;
    },
    async choose(card: Seen, label: string, who?: Who) {
      if (!card.options.includes(label)) throw new Error(`No "${label}" among: ${card.options.join(', ')}`);
      await platform.choose(card, label, who);
    },
    async crash() {
      if (platform.crash) await platform.crash();
      else for (const service of platform.services ?? []) await core.kill(service);
    },
  };
}
export type User = ReturnType<typeof createUser>;

/** One bridge with all of these channels. `users` has the operator of each, under the same name. */
export async function startBridgeOn<Name extends string>(platforms: Record<Name, Platform>, options: CoreOptions = {}) {
  const all = Object.values<Platform>(platforms);
  const prepare: CoreOptions['prepare'] = async (home) => {
    for (const each of [...all, options]) await each.prepare?.(home);
  };
  const core = await startCore(
    { ...options, prepare },
    {
      services: all.flatMap(({ services = [] }) => services),
      config: Object.assign({}, ...all.map(({ config }) => config)),
      env: Object.assign({}, ...all.map(({ env }) => env)),
      transcript: () => all.map((platform) => platform.transcript?.()).join('\n'),
      close: () => Promise.all(all.map((platform) => platform.close?.())),
    },
  );
  try {
    for (const platform of all) await platform.join?.(core);
  } catch (error) {
    await core.close();
    throw error;
  }
  const users = Object.entries<Platform>(platforms).map(([name, platform]) => [name, createUser(platform, core)]);
  return { ...core, users: Object.fromEntries(users) as Record<Name, User> };
}
