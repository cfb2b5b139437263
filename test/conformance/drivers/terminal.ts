// `caraka chat` with its input piped in, joining a bridge that is already running.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { bundle } from '../../support/services.ts';
import type { Core, Platform } from '../driver.ts';

export function terminalPlatform(): Platform {
  let core: Core;
  let chat: ChildProcessWithoutNullStreams | undefined;
  let output = '';
  let asides = '';

  function open() {
    chat = spawn(process.execPath, [bundle('caraka'), 'chat'], { cwd: core.home.base, env: core.env });
    chat.stdout.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
    chat.stderr.on('data', (text) => {
      asides += text;
    });
  }

  async function kill() {
    if (chat?.kill('SIGKILL')) await once(chat, 'exit');
  }

  const say = (text: string) => chat?.stdin.write(`${text}\n`);

  return {
    join(running) {
      core = running;
      open();
    },
    say,
    // A blank line ends each message, and a card has none.
    seen: () =>
      output
        .split('\n\n')
        .slice(0, -1)
        .map((text, index) => ({
          id: `${index}`,
          text,
          options: [...text.matchAll(/^┃ \[\d+\] (.+)/gm)].map(([, label = '']) => label),
        })),
    choose: ({ options }, label) => say(`${options.indexOf(label) + 1}`),
    async crash() {
      await kill();
      open();
    },
    transcript: () => `--- the terminal\n${output.slice(-2000)}\n${asides.slice(-1000)}`,
    close: kill,
  };
}
