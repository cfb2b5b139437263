import { SetupError } from '../../shared/base/errors.ts';
import { parseSetting } from '../../shared/cli-kit/flags.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { obtainSecret } from '../../shared/cli-kit/secret.ts';
import type { Setup, SetupChange } from '../../shared/cli-kit/step.ts';
import { Url } from '../../shared/config/schema.ts';
import { TITEN_KEY } from '../../shared/secrets/secrets.ts';

export const MEMORY_PROVIDERS = ['local', 'titen', 'none'] as const;
const TITEN_TIMEOUT_MS = 5000;

export const isRemote = (url: string) => !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

async function connectTiten(setup: Setup): Promise<SetupChange> {
  const { language, flags, dialog, config } = setup;
  const texts = initTexts[language].memory;
  const titenEndpoint = flags.memoryEndpoint
    ? parseSetting('--memory-endpoint', flags.memoryEndpoint, Url, language)
    : await dialog.ask(texts.where, (answer) => parseSetting('Titen', answer, Url, language), {
        otherwise: config.memory.endpoint,
      });
  const { host } = new URL(titenEndpoint);
  if (isRemote(titenEndpoint)) dialog.warn(texts.remote(host));

  async function verifyTitenKey(key: string) {
    if (!/^[!-~]+$/.test(key)) throw new SetupError(texts.refused);
    const request = { headers: { authorization: `Bearer ${key}` }, signal: AbortSignal.timeout(TITEN_TIMEOUT_MS) };
    const response = await fetch(`${titenEndpoint}/v1/principal`, request).catch(() => undefined);
    if (response?.status === 401 || response?.status === 403) throw new SetupError(texts.refused);
    // Tasks run without memory while Titen is down, so an unreachable server is only a warning.
    if (response?.ok) dialog.done(texts.connected(host));
    else dialog.warn(texts.unreachable(host));
  }

  const { secret } = await obtainSecret(setup, {
    secret: TITEN_KEY,
    howTo: texts.howTo,
    question: texts.key,
    verify: verifyTitenKey,
  });
  return { secrets: { [TITEN_KEY.file]: secret }, edit: (edit) => edit.set(['memory', 'endpoint'], titenEndpoint) };
}

export async function chooseMemory(setup: Setup): Promise<SetupChange> {
  const { language, flags, dialog, isNew } = setup;
  const texts = initTexts[language].memory;
  const choices = MEMORY_PROVIDERS.map((value) => ({ value, ...texts.providers[value] }));
  const requestedProvider = flags.memory ?? (flags.memoryEndpoint ? 'titen' : undefined);
  const provider = requestedProvider ?? (isNew ? await dialog.choose(texts.which, choices, 'local') : undefined);
  if (!provider) return {};
  const titenChange = provider === 'titen' ? await connectTiten(setup) : {};
  return {
    secrets: titenChange.secrets,
    edit(edit) {
      edit.set(['memory', 'provider'], provider);
      titenChange.edit?.(edit);
    },
  };
}
