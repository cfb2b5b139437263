// How setting up a bot begins, on any platform that knows a bot by one token.
import type * as z from 'zod/v4';
import { SetupError } from '../base/errors.ts';
import type { Secret } from '../config/manifest.ts';
import { findSecret } from '../secrets/secrets.ts';
import { checked } from './flags.ts';
import { takeSecret } from './secret.ts';
import type { Setup } from './step.ts';

const WISHES = ['keep', 'person', 'bot'] as const;

type Texts = Record<'needsSender' | 'howTo' | 'token', string> & {
  again: Record<'question' | (typeof WISHES)[number], string>;
};

interface BotManifest {
  name: string;
  settings: { shape: { apiRoot: z.ZodType<string>; allowFrom: z.ZodType<string[]> } };
  secrets: { token: Secret };
}

/** Gets a token that `open` accepts. Unless the senders were `named` or are known, it `pairs` one. */
export async function takeBot<Bot>(
  setup: Setup,
  channel: BotManifest,
  t: Texts,
  open: (token: string, apiRoot: string) => Promise<Bot>,
) {
  const { home, language, flags, dialog, config } = setup;
  const settings = channel.settings.shape;
  const current = config.channels[channel.name];
  const known = Boolean(current?.allowFrom.length);
  const apiRoot = checked('--api-root', flags.apiRoot ?? current?.apiRoot, settings.apiRoot, language);
  const named = flags.allowFrom && checked('--allow-from', flags.allowFrom, settings.allowFrom, language);
  if (!named && !known && !dialog.interactive) throw new SetupError(t.needsSender);

  const choices = WISHES.map((value) => ({ value, label: t.again[value] }));
  const decided = named || flags.tokenFile !== undefined || !findSecret(home, channel.secrets.token);
  const wish = known && !decided ? await dialog.choose(t.again.question, choices, 'keep') : 'keep';
  const { secret, proof: bot } = await takeSecret(setup, {
    secret: channel.secrets.token,
    howTo: t.howTo,
    question: t.token,
    file: flags.tokenFile,
    fresh: wish === 'bot',
    verify: (token) => open(token, apiRoot),
  });
  return { secret, bot, apiRoot, named, pairs: !named && (!known || wish === 'person') };
}
