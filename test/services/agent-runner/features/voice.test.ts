import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { afterEach, expect, it, vi } from 'vitest';
import { transcribe } from '../../../../services/agent-runner/features/voice/transcribe.ts';
import { fixture, TOKEN } from '../workspace.ts';

function hear(command, speech = '') {
  const { root, service } = fixture({ voice: command && { command } });
  const path = join(root, 'recording');
  writeFileSync(path, speech);
  return { path, result: transcribe(service, path) };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

it.each([[['cat', '{file}']], [['cat']]])('gives what %j prints, scrubbed', async (command) => {
  expect(await hear(command, `\n Fix the *login*.\n Use ${TOKEN}\n`).result).toEqual({
    type: 'text',
    text: 'Fix the *login*. Use [redacted]',
  });
});

it('uses no shell and passes on none of Caraka’s variables', async () => {
  vi.stubEnv('CARAKA_HOME', 'private');
  const { path, result } = hear(['sh', '-c', 'echo "[$CARAKA_HOME]" "$0"', '$HOME;{file}']);
  expect((await result).text).toBe(`[] $HOME;${path}`);
});

it.each([
  [undefined, 'config.yaml'],
  [['./no-such-transcriber'], 'could not be started'],
  [['sh', '-c', 'echo loading >&2; echo no model >&2; exit 3'], '`no model`'],
  [['sh', '-c', 'echo "[BLANK_AUDIO]"'], 'no words'],
  [['yes'], 'too much'],
])('explains a failure of %j', async (command, why) => {
  expect(await hear(command).result).toEqual({ type: 'failed', text: expect.stringContaining(why) });
});

it('ends a slow script together with what it started', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  // The child keeps the output open, so the result comes only once it is gone too.
  const { path, result } = hear(['sh', '-c', 'sleep 100 & touch "$0.started"; wait', '{file}']);
  while (!existsSync(`${path}.started`)) await pause(5);
  vi.advanceTimersByTime(5 * 60_000);
  expect((await result).text).toContain('more than 5 minutes');
});
