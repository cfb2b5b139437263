// A user who has never run Caraka, the fake Telegram, and two ways to run `caraka init`.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { loadConfig } from '../../support/config.ts';
import { startTelegram, type TelegramOptions } from '../../support/fakes/telegram.ts';
import { makeHome } from '../../support/home.ts';
import { bundle } from '../../support/services.ts';
import { hasTools } from '../../support/tools.ts';
import { until } from '../../support/until.ts';

export const KEYS = { enter: '\r', down: '\x1b[B', ctrlC: '\x03' };

/** `script` gives a command a real terminal. */
export const hasTerminal = hasTools('script');

/** Stands in for npm: makes the adapter's command where npm would, or hangs or fails when told to. */
const NPM = `#!/bin/sh
echo "$@" > "$HOME/npm-args"
mkdir -p node_modules/.bin
[ -n "$NPM_HANGS" ] && exec sleep 60
[ -n "$NPM_FAILS" ] && { echo 'npm error network' >&2; exit 1; }
printf '#!/bin/sh\\n' > node_modules/.bin/claude-agent-acp && chmod +x node_modules/.bin/claude-agent-acp
`;

export async function newUser(options?: TelegramOptions) {
  const home = makeHome();
  const tg = await startTelegram(options);
  onTestFinished(() => tg.close().then(home.remove));
  rmSync(home.root, { recursive: true });
  function folder(name: string) {
    mkdirSync(join(home.user, name), { recursive: true });
    return join(home.user, name);
  }
  const bin = folder('bin');
  writeFileSync(join(bin, 'npm'), NPM, { mode: 0o755 });
  writeFileSync(join(bin, 'claude'), '#!/bin/sh\n', { mode: 0o755 });
  const shop = folder('code/shop');

  function launch(command: string, args: string[], env: object, cwd = shop) {
    const child = spawn(command, args, { cwd, env: { ...home.env, PATH: `${bin}:/usr/bin:/bin`, ...env } });
    onTestFinished(() => void child.kill('SIGKILL'));
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (data) => {
        output += data;
      });
    const ended = once(child, 'close').then(([code]) => ({ code, output }));
    return { child, ended, screen: () => stripVTControlCharacters(output) };
  }

  /** Runs `caraka` with these arguments, without a terminal. */
  function run(args: string[], { env = {}, input = '', cwd = shop } = {}) {
    const { child, ended } = launch(process.execPath, [bundle('caraka'), ...args], env, cwd);
    child.stdin.end(input);
    return ended;
  }

  /** Runs `caraka` with these arguments in a terminal. */
  function inTerminal(args: string[], env = {}) {
    const words = [process.execPath, bundle('caraka'), ...args];
    const line = `stty cols 200 rows 60; exec ${words.map((word) => `'${word}'`).join(' ')}`;
    const { child, ended, screen } = launch('script', ['-qefc', line, '/dev/null'], { TERM: 'xterm', ...env });
    let read = 0;
    /** Waits for a match in what has appeared since the last one. */
    async function sees(pattern: RegExp) {
      const match = await until(`${pattern}`, () => pattern.exec(screen().slice(read)), { explain: screen });
      read += match.index + match[0].length;
      return match;
    }
    return {
      ended,
      screen,
      sees,
      async answer(question: RegExp, keys = KEYS.enter) {
        await sees(question);
        child.stdin.write(keys);
      },
      code: async () => (await sees(/https:\/\/t\.me\/\w+\?start=(\w+)\s/))[1],
    };
  }

  return {
    home,
    tg,
    bin,
    shop,
    folder,
    config: () => loadConfig(home),
    configText: () => readFileSync(home.config, 'utf8'),
    secret: (name: string) => readFileSync(join(home.secrets, name), 'utf8').trim(),
    wroteNothing: () => !existsSync(home.root),
    /** The flags and environment variable that connect set-up to the fake without prompts. */
    script: {
      flags: ['--api-root', tg.apiRoot, '--allow-from', '1001'],
      env: { CARAKA_TELEGRAM_TOKEN: tg.token },
    },

    run,
    init: (args: string[], options?: Parameters<typeof run>[1]) => run(['init', ...args], options),
    inTerminal,
    initInTerminal: (args: string[] = [], env = {}, channel = 'telegram') =>
      inTerminal(['init', channel, '--api-root', tg.apiRoot, ...args], env),
  };
}
