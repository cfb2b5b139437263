import { once } from 'node:events';
import { createServer } from 'node:net';
import { PassThrough } from 'node:stream';
import { expect, it, onTestFinished, vi } from 'vitest';
import { saveJoinRecord } from '../../../cli/machine/records.ts';
import { MAX_SILENCE_MS, relay } from '../../../cli/machine/relay.ts';
import { nextBackoffMs } from '../../../services/agent-runner/features/joined/backoff.ts';
import { RELAY_EXIT } from '../../../shared/ssh/ssh.ts';
import { enrol } from '../../../shared/wire/enrolment.ts';
import { makeHome } from '../../support/home.ts';

it('ends the relay of a machine that has gone silent, and not of one that is heard', async () => {
  const home = makeHome();
  enrol(home, 'machine-laptop', 'runner');
  saveJoinRecord(home, 'laptop', { joinId: 'id' });
  const echo = createServer((socket) => socket.pipe(socket)).listen(home.socketFile);
  await once(echo, 'listening');
  const [input, output] = [new PassThrough(), new PassThrough()];
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    input.end();
    echo.close();
    home.remove();
  });
  const onEnd = vi.fn();
  const ended = relay(home, 'laptop', 'id', input, output).then(onEnd);

  for (const ping of ['one', 'two']) {
    vi.advanceTimersByTime(MAX_SILENCE_MS - 1);
    input.write(ping);
    expect(`${await once(output, 'data')}`).toBe(ping);
  }
  expect(onEnd).not.toHaveBeenCalled();
  vi.advanceTimersByTime(MAX_SILENCE_MS);
  await ended;
  expect(onEnd).toHaveBeenCalledWith(0);
});

it.each([
  [255, 'me@server: Permission denied (publickey).', 60],
  [RELAY_EXIT.otherKey, '', 60],
  [RELAY_EXIT.notEnrolled, '', 60],
  [RELAY_EXIT.gatewayDown, '', 4],
  [255, 'ssh: connect to host server port 22: Network is unreachable', 4],
])('after ssh keeps ending with %i "%s", starts it every %i seconds', (code, stderr, seconds) => {
  let backoffMs = 0;
  for (let attempt = 0; attempt < 20; attempt++) backoffMs = nextBackoffMs(backoffMs, { code, stderr });
  expect(backoffMs).toBe(seconds * 1000);
});
