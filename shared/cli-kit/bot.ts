// The first step of setting up a bot, on any platform that identifies a bot by one token.
import type * as z from 'zod/v4';
import { SetupError } from '../base/errors.ts';
import type { Secret } from '../config/manifest.ts';
import { findSecret } from '../secrets/secrets.ts';
import { parseSetting } from './flags.ts';
import { obtainSecret } from './secret.ts';
import type { Setup } from './step.ts';

/** When a bot is already set up, the user may keep it as it is, pair another person, or switch to another bot. */
const RERUN_ACTIONS = ['keep', 'person', 'bot'] as const;

type BotSetupTexts = Record<'needsSender' | 'howTo' | 'token', string> & {
  again: Record<'question' | (typeof RERUN_ACTIONS)[number], string>;
};

interface BotManifest {
  name: string;
  settings: { shape: { apiRoot: z.ZodType<string>; allowFrom: z.ZodType<string[]> } };
  secrets: { token: Secret };
}

/**
 * Gets a bot token and verifies it with `openBot`. In the result, `named` holds the sender ids from `--allow-from`, and
 * `pairs` is true if the caller must still pair a sender with a one-time code.
 */
export async function obtainBot<Bot>(
  setup: Setup,
  channel: BotManifest,
  t: BotSetupTexts,
  openBot: (token: string, apiRoot: string) => Promise<Bot>,
) {
  const { home, language, flags, dialog, config } = setup;
  const settings = channel.settings.shape;
  const currentSettings = config.channels[channel.name];
  const hasSenders = Boolean(currentSettings?.allowFrom.length);
  const apiRoot = parseSetting('--api-root', flags.apiRoot ?? currentSettings?.apiRoot, settings.apiRoot, language);
  const sendersFromFlag =
    flags.allowFrom && parseSetting('--allow-from', flags.allowFrom, settings.allowFrom, language);
  if (!sendersFromFlag && !hasSenders && !dialog.interactive) throw new SetupError(t.needsSender);

  const choices = RERUN_ACTIONS.map((value) => ({ value, label: t.again[value] }));
  const isAlreadyDecided = sendersFromFlag || flags.tokenFile !== undefined || !findSecret(home, channel.secrets.token);
  const action = hasSenders && !isAlreadyDecided ? await dialog.choose(t.again.question, choices, 'keep') : 'keep';
  const { secret, proof: bot } = await obtainSecret(setup, {
    secret: channel.secrets.token,
    howTo: t.howTo,
    question: t.token,
    file: flags.tokenFile,
    fresh: action === 'bot',
    verify: (token) => openBot(token, apiRoot),
  });
  return {
    secret,
    bot,
    apiRoot,
    named: sendersFromFlag,
    pairs: !sendersFromFlag && (!hasSenders || action === 'person'),
  };
}
