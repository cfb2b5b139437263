// `caraka chat` in a real terminal, joining a bridge that is already running. It needs util-linux's `script`.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { bundle } from '../../support/services.ts';
import { now } from '../../support/until.ts';
import type { Core, Platform } from '../driver.ts';

/** The chat clears below the cursor before it writes a message, and again before it draws its prompt. */
const CLEAR = '\x1b[0J';

export function terminalPlatform(): Platform {
  let core: Core;
  let terminal: ChildProcessWithoutNullStreams | undefined;
  let pid: number;
  let output = '';
  const clearedAt: number[] = [];

  const drawings = () => output.split(CLEAR).map((drawing) => stripVTControlCharacters(drawing).replaceAll('\r', ''));
  const say = (text: string) => terminal?.stdin.write(`${text}\r`);

  async function open() {
    const from = output.length;
    const line = `stty cols 100 rows 40; echo "pid $$"; exec '${process.execPath}' '${bundle('caraka')}' chat`;
    terminal = spawn('script', ['-qefc', line, '/dev/null'], {
      cwd: core.home.base,
      env: { ...core.env, TERM: 'xterm' },
    });
    terminal.stdout.setEncoding('utf8').on('data', (text) => {
      output += text;
      for (let left = output.split(CLEAR).length - 1 - clearedAt.length; left > 0; left--) clearedAt.push(now());
    });
    const [, found] = await core.until('the prompt', () => /pid (\d+)[\s\S]*›/.exec(output.slice(from)));
    pid = Number(found);
  }

  async function kill() {
    if (terminal?.exitCode !== null) return;
    pid ? process.kill(pid, 'SIGKILL') : terminal.kill('SIGKILL');
    await once(terminal, 'exit');
  }

  return {
    join(running) {
      core = running;
      return open();
    },
    say,
    seen: () =>
      drawings()
        .slice(0, -1)
        .map((text, index) => ({ text, t: clearedAt[index] ?? 0 }))
        .filter(({ text }) => text.endsWith('\n\n') && text.trim())
        .map(({ text, t }, index) => ({
          id: `${index}`,
          t,
          text,
          options: [...text.matchAll(/^┃ \[\d+\] (.+)/gm)].map(([, label = '']) => label),
        })),
    glimpsed: drawings,
    choose: ({ text, options }, label) => say([...text.matchAll(/^┃ \[(\d+)\] /gm)][options.indexOf(label)]?.[1] ?? ''),
    async crash() {
      await kill();
      await open();
    },
    transcript: () => `--- the terminal\n${drawings().join('').slice(-2000)}`,
    close: kill,
  };
}
