// A throwaway bridge with one agent in a scratch folder, and a chat that rejects every request.

import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { runChannel } from '../../shared/channel-kit/run.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { presetTexts } from '../../shared/presets/texts.ts';
import { openLog } from '../../shared/runtime/log.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { hostServices } from '../bridge/host.ts';
import { connectPm2, hostedPm2Home } from '../bridge/pm2.ts';
import { CORE_SERVICES } from '../bridge/processes.ts';
import { waitForStartup } from '../bridge/wait.ts';
import { refusalOf } from '../chat/choices.ts';
import { watchServices } from '../chat/main.ts';
import { nextDelivery } from '../chat/script.ts';
import { createTerminal } from '../chat/terminal.ts';
import { scratch, throwawayHome } from '../chat/trial.ts';
import { readDatabase } from '../common/database.ts';

const RUNNER = ['agent-runner'];
const RUN_MINUTES = 3;
/** A line of choices, which nobody can pick here. */
const BUTTONS = /\n.*\[1\] .*/g;

export type Bench = Awaited<ReturnType<typeof openBench>>;

export async function openBench(given: Context, agent: string) {
  const { language } = given;
  const base = scratch('caraka-test-');
  process.on('exit', () => rmSync(base, { recursive: true, force: true, maxRetries: 3 }));
  const folder = join(base, 'test');
  mkdirSync(folder);
  const home = throwawayHome(given, {
    workspaces: [{ slug: 'test', path: folder, agent }],
    // A recalled memory would pass for a resumed session.
    memory: { provider: 'none' },
    limits: { runMinutes: RUN_MINUTES },
  });
  const context = { home, language };
  prepareHome(home);
  const stopServices = await hostServices(context, CORE_SERVICES);
  const broken = watchServices(context);
  broken.catch(() => {});

  const shown: string[] = [];
  const terminal = createTerminal(language, { print: (text) => shown.push(text) });
  const log = openLog(home, 'channel-terminal', scrubberFor(home, CHANNELS));
  const fail = (error: unknown) => log.error('failed', { error });
  const stopChannel = runChannel(
    { name: 'channel-terminal', home, log, config: loadConfig(home, CHANNELS), fail },
    terminal.channel,
  );

  async function ask(task: string) {
    shown.length = 0;
    let hasAsked = false;
    for (await terminal.enter(task); await terminal.isBusy(); await nextDelivery(terminal)) {
      const choice = terminal.choices.current;
      if (!choice || !refusalOf(choice)) continue;
      // Whether such an agent asks is what the user wants to find out.
      const consent = choice.buttons.findIndex(({ label }) => label === presetTexts[language].consentButton);
      hasAsked ||= consent < 0;
      await (consent < 0 ? terminal.refuseOpenRequests() : terminal.enter(`${consent + 1}`));
    }
    const state = await readDatabase(context, (db) =>
      db.prepare('SELECT state FROM runs ORDER BY seq DESC').pluck().get(),
    );
    return { isDone: state === 'done', hasAsked, shown: shown.join('\n').replace(BUTTONS, '') };
  }

  return {
    folder,
    ask: (task: string) => Promise.race([ask(task), broken]),
    async restartAgent() {
      await stopServices(RUNNER);
      const since = Date.now();
      await (await connectPm2(home, hostedPm2Home(home)))?.start(RUNNER);
      // A task sent sooner could be given to the runner that has just left.
      await waitForStartup(home, RUNNER, since);
    },
    async close() {
      await stopServices(RUNNER);
      await stopChannel();
      await stopServices();
    },
  };
}
