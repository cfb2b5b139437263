// The first step of setting up a bot, on any platform that identifies a bot by one token.

import type * as z from 'zod/v4';
import { SetupError } from '../base/errors.ts';
import type { Secret } from '../config/manifest.ts';
import { findSecret } from '../secrets/secrets.ts';
import { parseSetting } from './flags.ts';
import { obtainSecret } from './secret.ts';
import { sendersOf } from './senders.ts';
import type { Setup } from './step.ts';

/** When a bot is already set up, the user may keep it as it is, pair another person, or switch to another bot. */
const REPEAT_SETUP_OPTIONS = ['keep', 'person', 'bot'] as const;

type BotSetupTexts = Record<'needsSender' | 'howTo' | 'token', string> & {
  again: Record<'question' | (typeof REPEAT_SETUP_OPTIONS)[number], string>;
};

interface BotManifest {
  name: string;
  settings: { shape: { apiRoot: z.ZodType<string>; allowFrom: z.ZodType<string[]> } };
  secrets: { token: Secret };
}

/** Validates `--api-root` and `--allow-from`. Without its flag, the API root is the config's or the default. */
export function parseBotFlags({ language, flags, config }: Setup, { name, settings: { shape } }: BotManifest) {
  return {
    apiRoot: parseSetting('--api-root', flags.apiRoot ?? config.channels[name]?.apiRoot, shape.apiRoot, language),
    senderIdsFromFlag: flags.allowFrom && parseSetting('--allow-from', flags.allowFrom, shape.allowFrom, language),
  };
}

/**
 * Gets a bot token and verifies it with `openBot`. In the result, `senderIdsFromFlag` holds the sender ids from
 * `--allow-from`, and `shouldPair` is true if the caller must still pair a sender with a one-time code.
 */
export async function obtainBot<Bot>(
  setup: Setup,
  channel: BotManifest,
  texts: BotSetupTexts,
  openBot: (token: string, apiRoot: string) => Promise<Bot>,
) {
  const { home, flags, dialog, config } = setup;
  const hasSenders = sendersOf(config, channel.name).length > 0;
  const { apiRoot, senderIdsFromFlag } = parseBotFlags(setup, channel);
  if (!senderIdsFromFlag && !hasSenders && !dialog.interactive) throw new SetupError(texts.needsSender);

  const choices = REPEAT_SETUP_OPTIONS.map((value) => ({ value, label: texts.again[value] }));
  const shouldSkipQuestion =
    senderIdsFromFlag || flags.tokenFile !== undefined || !findSecret(home, channel.secrets.token);
  const chosenAction =
    hasSenders && !shouldSkipQuestion ? await dialog.choose(texts.again.question, choices, 'keep') : 'keep';
  const { secret, proof: bot } = await obtainSecret(setup, {
    secret: channel.secrets.token,
    howTo: texts.howTo,
    question: texts.token,
    file: flags.tokenFile,
    fresh: chosenAction === 'bot',
    verify: (token) => openBot(token, apiRoot),
  });
  return {
    secret,
    bot,
    apiRoot,
    senderIdsFromFlag,
    shouldPair: !senderIdsFromFlag && (!hasSenders || chosenAction === 'person'),
  };
}
