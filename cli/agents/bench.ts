// The test bench of `caraka agents test`: a temporary bridge that runs one agent in scratch folders, and a simulated
// user who rejects every permission request.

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
import { connectPm2 } from '../bridge/pm2.ts';
import { CORE_SERVICES } from '../bridge/processes.ts';
import { waitForStartup } from '../bridge/wait.ts';
import { rejectButtonOf } from '../chat/choices.ts';
import { watchServices } from '../chat/main.ts';
import { waitForNextDelivery } from '../chat/script.ts';
import { createTerminal } from '../chat/terminal.ts';
import { createThrowawayHome, makeTempFolder } from '../chat/trial.ts';
import { readDatabase } from '../common/database.ts';

const RUNNER_SERVICE_NAMES = ['agent-runner'];
const RUN_LIMIT_MINUTES = 3;
/** Matches a card's line of numbered buttons, which is left out of the report since nobody can press them. */
const BUTTON_LINE = /\n.*\[1\] .*/g;

export type TestBench = Awaited<ReturnType<typeof openTestBench>>;

export async function openTestBench(userContext: Context, agent: string) {
  const { language } = userContext;
  const tempRoot = makeTempFolder('caraka-test-');
  process.on('exit', () => rmSync(tempRoot, { recursive: true, force: true, maxRetries: 3 }));
  const workspaceFolder = join(tempRoot, 'test');
  const sandboxedFolder = join(tempRoot, 'sandboxed');
  for (const folder of [workspaceFolder, sandboxedFolder]) mkdirSync(folder);
  const home = createThrowawayHome(userContext, {
    workspaces: [
      { slug: 'test', path: workspaceFolder, agent },
      { slug: 'sandboxed', path: sandboxedFolder, agent, sandbox: true },
    ],
    // With memory on, a recalled note could make it look as if the agent had resumed its session.
    memory: { provider: 'none' },
    limits: { runMinutes: RUN_LIMIT_MINUTES },
  });
  const context = { home, language };
  prepareHome(home);
  const stopServices = await hostServices(context, CORE_SERVICES);
  const serviceFailure = watchServices(context);
  serviceFailure.catch(() => {});

  const printedTexts: string[] = [];
  const terminal = createTerminal(language, { print: (text) => printedTexts.push(text) });
  const log = openLog(home, 'channel-terminal', scrubberFor(home, CHANNELS));
  const logFailure = (error: unknown) => log.error('failed', { error });
  const stopChannel = runChannel(
    { name: 'channel-terminal', home, log, config: loadConfig(home, CHANNELS), fail: logFailure },
    terminal.channel,
  );

  async function sendTask(task: string) {
    printedTexts.length = 0;
    let hasAsked = false;
    for (await terminal.enter(task); await terminal.isBusy(); await waitForNextDelivery(terminal)) {
      const choice = terminal.choices.current;
      if (!choice || !rejectButtonOf(choice)) continue;
      // Accept the consent card for an agent that may act without asking. The test must run it to see whether it asks.
      const consentIndex = choice.buttons.findIndex(({ label }) => label === presetTexts[language].consentButton);
      if (consentIndex >= 0) {
        await terminal.enter(`${consentIndex + 1}`);
      } else {
        hasAsked = true;
        await terminal.rejectOpenRequests();
      }
    }
    const lastRunState = await readDatabase(context, (db) =>
      db.prepare('SELECT state FROM runs ORDER BY seq DESC').pluck().get(),
    );
    return { isDone: lastRunState === 'done', hasAsked, shown: printedTexts.join('\n').replace(BUTTON_LINE, '') };
  }

  return {
    folder: workspaceFolder,
    /** The folder of the workspace `@sandboxed`, which has the sandbox on. */
    sandboxedFolder,
    ask: (task: string) => Promise.race([sendTask(task), serviceFailure]),
    async restartAgent() {
      await stopServices(RUNNER_SERVICE_NAMES);
      const restartedAt = Date.now();
      await (await connectPm2(home, home.pm2))?.start(RUNNER_SERVICE_NAMES);
      // Wait for the new runner, or the gateway could send the next task to the one that was just stopped.
      await waitForStartup(home, RUNNER_SERVICE_NAMES, restartedAt);
    },
    async close() {
      await stopServices(RUNNER_SERVICE_NAMES);
      await stopChannel();
      await stopServices();
    },
  };
}
