// `npm start`: runs the bridge if there is a config, and otherwise offers a trial in the terminal or set-up.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS } from '../services/channels.ts';
import { packageRoot } from '../shared/base/home.ts';
import { type Context, EXIT_INTERRUPTED, type Verb } from '../shared/cli-kit/verb.ts';
import { findLanguage } from '../shared/config/find-language.ts';
import { runningTexts } from './bridge/texts.ts';
import { terminalTexts } from './chat/texts.ts';

async function askHowToBegin({ language }: Context) {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return 'terminal';
  const { isCancel, select } = await import('@clack/prompts');
  const texts = terminalTexts[language].welcome;
  const startChoice = await select({
    message: texts.question,
    options: [
      { value: 'terminal', label: texts.terminal, hint: texts.terminalHint },
      { value: 'connect', label: texts.connect(CHANNELS.map(({ title }) => title)) },
    ],
  });
  return isCancel(startChoice) ? process.exit(EXIT_INTERRUPTED) : startChoice;
}

/** Runs set-up in a child process, so that the long-running bridge does not keep set-up's code in memory. */
function runInitInChild() {
  const command = [join(packageRoot(), 'dist', 'caraka.cjs'), 'init', '--before-start'];
  const { status } = spawnSync(process.execPath, command, { stdio: 'inherit', cwd: process.env.INIT_CWD });
  if (status !== 0) process.exit(status ?? EXIT_INTERRUPTED);
}

export const defineVerb: Verb = (command, context) =>
  command.option('-d, --detach', runningTexts[context.language].help.detach).action(async (options) => {
    const { home } = context;
    if (!existsSync(home.config)) {
      if ((await askHowToBegin(context)) === 'terminal') return (await import('./chat/main.ts')).chat(context);
      runInitInChild();
    }
    await (await import('./start.ts')).start({ home, language: findLanguage(home) }, options);
  });
