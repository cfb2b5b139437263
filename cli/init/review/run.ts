// Runs `caraka init review`: finds the page an HTTPS address, checks that it leads here, and only then saves it.

import { intro, outro } from '@clack/prompts';
import { CHANNELS } from '../../../services/channels.ts';
import { SetupError } from '../../../shared/base/errors.ts';
import { editConfig } from '../../../shared/cli-kit/config-file.ts';
import { type Dialog, mayPromptUser, openDialog } from '../../../shared/cli-kit/dialog.ts';
import { parseSetting } from '../../../shared/cli-kit/flags.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { initTexts } from '../../../shared/cli-kit/init-texts.ts';
import { withTilde } from '../../../shared/cli-kit/paths.ts';
import type { Context } from '../../../shared/cli-kit/verb.ts';
import { loadConfig } from '../../../shared/config/load.ts';
import { Review } from '../../../shared/config/schema.ts';
import { readBridge } from '../../../shared/runtime/bridge.ts';
import { refuseOnJoinedMachine } from '../../common/joined.ts';
import { endUnfinishedSetup } from '../../common/unfinished-setup.ts';
import { localUrlOf, openProbe, type Probe } from './probe.ts';
import { findTailscale, serveOnTailnet } from './tailscale.ts';
import { reviewTexts } from './texts.ts';

/** Tailscale fetches its certificate during the first request, which can take most of a minute. */
const CHECK_TIMEOUT_MS = 90_000;

export interface ReviewFlags {
  url?: string;
  port?: number;
  input?: boolean;
}

interface Step extends Context {
  dialog: Dialog;
  probe: Probe;
  port: number;
}

/** Returns the address if it leads to the page, or if the user vouches for it. Otherwise throws a SetupError. */
async function checkAddress({ language, dialog, probe }: Step, url: string) {
  const texts = reviewTexts[language];
  const fault = await dialog.wait(texts.checking(url), (signal) =>
    probe.findFault(url, AbortSignal.any([signal, AbortSignal.timeout(CHECK_TIMEOUT_MS)])),
  );
  if (!fault) dialog.done(texts.reached(url));
  else if (!dialog.interactive) throw new SetupError(fault);
  else {
    dialog.warn(fault);
    if (!(await dialog.confirm(texts.saveAnyway, { initial: false }))) throw new SetupError(texts.notKept(url));
  }
  return url;
}

async function useTailscale(step: Step, program: string) {
  const { url, undo } = await serveOnTailnet(program, step.port, step.language);
  try {
    await checkAddress(step, url);
  } catch (error) {
    await undo();
    throw error;
  }
  step.dialog.say(reviewTexts[step.language].tailscale.serves(url));
  return url;
}

async function chooseAddress(step: Step, currentUrl?: string) {
  const { language, dialog, port } = step;
  const texts = reviewTexts[language];
  const tailscale = findTailscale();
  const hasOwnProxy = currentUrl && !new URL(currentUrl).hostname.endsWith('.ts.net');
  if (tailscale) {
    const ways = (['tailscale', 'proxy'] as const).map((value) => ({ value, ...texts.ways[value] }));
    const way = await dialog.choose(texts.how, ways, hasOwnProxy ? 'proxy' : 'tailscale');
    if (way === 'tailscale') return useTailscale(step, tailscale);
  } else if (!currentUrl) {
    if (!dialog.interactive) throw new SetupError(`${texts.noTailscale}\n${texts.needsUrl}`);
    dialog.say(texts.noTailscale);
  }
  if (dialog.interactive) dialog.say(texts.pointProxy(localUrlOf(port)));
  return dialog.ask(
    texts.where,
    (answer) => checkAddress(step, parseSetting(texts.address, answer, Review.shape.url, language)),
    { otherwise: currentUrl },
  );
}

export async function runInitReview(context: Context, flags: ReviewFlags) {
  const { home, language } = context;
  const texts = initTexts[language];
  refuseOnJoinedMachine(context, 'init review');
  const current = loadConfig(home, CHANNELS).review;
  const port = parseSetting('--port', flags.port ?? current?.port, Review.shape.port, language);
  const givenUrl = parseSetting('--url', flags.url, Review.shape.url.optional(), language);
  // The port is taken first, so that Tailscale never exposes another program that has it.
  const probe = await openProbe(context, port);
  const dialog = openDialog(mayPromptUser(flags), language);
  const step = { ...context, dialog, probe, port };
  if (dialog.interactive) intro('Caraka');
  try {
    const url = await (givenUrl ? checkAddress(step, givenUrl) : chooseAddress(step, current?.url)).finally(
      probe.close,
    );
    const edit = editConfig(home, CHANNELS);
    edit.set(['review', 'url'], url);
    edit.set(['review', 'port'], port);
    edit.save();
    dialog.done(texts.saved(withTilde(home.config)));
    const { running, next } = reviewTexts[language];
    dialog.say(`${readBridge(home).running ? running : texts.start(commandLineFor('start'))}\n${next}`);
    if (dialog.interactive) outro(texts.ready);
  } catch (error) {
    endUnfinishedSetup(error, { language, isInteractive: dialog.interactive });
  }
}
