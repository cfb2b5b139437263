// The parts of the channel that sit directly on signal-cli, with no bridge around them.
import { appendFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { dataFolder, installationOf, linkedAccount } from '../../../services/channel-signal/account.ts';
import { openAttachments } from '../../../services/channel-signal/attachments.ts';
import { isReceivingMessage } from '../../../services/channel-signal/client/cache.ts';
import { startSignalCli } from '../../../services/channel-signal/client/client.ts';
import { followOutput, openForWriting } from '../../../services/channel-signal/client/output.ts';
import { createConnection } from '../../../services/channel-signal/connection.ts';
import { createOutgoing } from '../../../services/channel-signal/outgoing.ts';
import { openSentMessages } from '../../../services/channel-signal/sent.ts';
import { signalTexts } from '../../../services/channel-signal/texts.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { OWNER } from '../../support/fakes/signal/world.ts';
import { startSignal } from '../../support/fakes/signal.ts';
import { makeHome } from '../../support/home.ts';
import { until } from '../../support/until.ts';

const log = { info() {}, warn() {}, error() {} };

async function prepare() {
  const [home, fake] = [makeHome(), await startSignal()];
  onTestFinished(async () => {
    await fake.close();
    home.remove();
  });
  fake.linkTo(home);
  async function start(options = {}) {
    const installation = installationOf(home, { program: fake.program });
    const cli = await startSignalCli({ ...installation, number: linkedAccount(home).number, ...options });
    onTestFinished(() => cli.stop());
    return cli;
  }
  return { home, fake, start };
}

it('waits for the lock, and leaves the messages to the process that has it', async () => {
  const { fake, start } = await prepare();
  const [firstGot, secondGot] = [[], []];
  const first = await start({
    onReceive({ envelope }, done) {
      if (firstGot.push(envelope.dataMessage.message) === 1) done();
    },
  });
  let isLocked = false;
  const second = start({
    onLocked() {
      isLocked = true;
    },
    onReceive: ({ envelope }) => secondGot.push(envelope.dataMessage.message),
  });
  await until('the lock to be noticed', () => isLocked);
  for (const text of ['done', 'not done']) fake.say(text);
  await until('both messages', () => firstGot.length === 2);
  await first.stop();
  await second;
  await until('the rest', () => secondGot.length);
  expect(secondGot).toEqual(['not done']);
});

it('lets signal-cli finish the message that it is downloading before it stops', async () => {
  const { home, fake, start } = await prepare();
  const received = [];
  const cli = await start({ onReceive: ({ envelope }) => received.push(envelope.dataMessage.message) });
  let finish = () => {};
  const download = new Promise<void>((resolve) => {
    finish = resolve;
  });
  fake.say('with a large file', { download });
  await until('the download to begin', () => isReceivingMessage(dataFolder(home)));
  const stopped = cli.stop(60_000);
  // signal-cli answers only while its input is open.
  await cli.call('version', {});
  finish();
  await stopped;
  await until('the message', () => received.length);
  expect(received).toEqual(['with a large file']);
});

it('kills a signal-cli that does not answer', async () => {
  const { fake, start } = await prepare();
  const cli = await start();
  process.kill(fake.running()[0].pid, 'SIGSTOP');
  await expect(cli.call('version', {}, { timeoutMs: 50 })).rejects.toThrow('no answer');
  await until('the process to go', () => !fake.running().length);
});

it('looks for changed keys every minute', async () => {
  const { home, fake } = await prepare();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const service = { config: { language: 'en' }, report() {} };
  const connection = createConnection(service, installationOf(home, { program: fake.program }), fake.account, () => {});
  const [checkKeys, stopController] = [vi.fn(), new AbortController()];
  const running = connection.keepRunning({ checkKeys }, stopController.signal);
  // The output is also polled on an interval, for a machine that has no file watchers left.
  await until('the start', () => vi.advanceTimersByTime(500) && checkKeys.mock.calls.length);
  checkKeys.mockClear();
  vi.advanceTimersByTime(60_000);
  expect(checkKeys).toHaveBeenCalledOnce();
  stopController.abort();
  await connection.stop();
  await running;
});

it('names a program that is missing, and hands Java its home and proxy', async () => {
  const { fake, start } = await prepare();
  await expect(start({ program: 'no-such-signal-cli' })).rejects.toMatchObject({ reason: 'missing' });
  await start({ javaHome: '/opt/java', proxy: 'socks5://127.0.0.1:9050' });
  expect(fake.running()[0].env).toMatchObject({
    JAVA_HOME: '/opt/java',
    JAVA_OPTS: '-DsocksProxyHost=127.0.0.1 -DsocksProxyPort=9050',
  });
});

it('chains ten edits, across a restart too, and then asks for a new message', async () => {
  const { home, fake, start } = await prepare();
  let sent = openSentMessages(home.base, log);
  const cli = await start({ onResult: (id, result) => sent.record(id, result) });
  const connection = { current: async () => cli, noteSend() {} };
  const outgoing = () =>
    createOutgoing({
      account: fake.account,
      stateFolder: home.base,
      connection,
      sent,
      keys: { isWatched() {}, noteSend() {} },
      log,
    });
  const part = (text: string) => ({ to: { chat: { id: OWNER } }, kind: 'notice', key: text, blocks: parse(text) });
  const id = await outgoing().post(part('first'));
  for (let edit = 1; edit <= 10; edit++) {
    sent = openSentMessages(home.base, log);
    await outgoing().edit(id, part(`edit${edit}`));
  }
  expect(fake.view().map(({ text }) => text)).toEqual(['edit10']);
  for (const messageId of [id, `${Date.now() - 25 * 3_600_000}`])
    await expect(outgoing().edit(messageId, part('late'))).rejects.toMatchObject({ failure: { kind: 'message-gone' } });

  await outgoing().upload({ name: '../../a\n.ogg', mime: 'audio/ogg', bytes: Buffer.from('OggS') }, part('voice'));
  expect(fake.view().at(-1).file).toMatchObject({ name: '.._.._a_.ogg', voice: true });
});

it.each([
  [{ contentType: 'audio/aac', filename: null, isVoiceNote: true }, 'voice.aac', true],
  [{ contentType: 'audio/aac', filename: null }, 'voice.aac', true],
  [{ contentType: 'audio/mpeg', filename: 'song.mp3', isVoiceNote: false }, 'song.mp3', undefined],
  [{ contentType: 'image/jpeg', filename: null, id: 'abc.jpg' }, 'image.jpg', undefined],
])('names the attachment %j', (attachment, name, voice) => {
  const { read } = openAttachments('/nowhere', signalTexts.en, log);
  expect(read({ attachments: [{ id: 'abc', ...attachment }] }).files).toMatchObject([{ name, voice }]);
});

it('reads whole lines only, ends a broken one, and empties a large output once all of it is done', () => {
  const home = makeHome();
  onTestFinished(home.remove);
  const path = join(home.base, 'output');
  writeFileSync(path, '{"half');
  const writer = openForWriting(path);
  const lines: [string, () => void][] = [];
  const output = followOutput(path, (line, erase) => lines.push([line.trim(), erase]));
  onTestFinished(output.close);
  const character = Buffer.from('語');
  writeSync(writer, character.subarray(0, 1));
  output.readNewLines();
  appendFileSync(path, Buffer.concat([character.subarray(1), Buffer.from(`\nlarge${' '.repeat(5 * 2 ** 20)}\n`)]));
  output.readNewLines();
  expect(lines.map(([line]) => line)).toEqual(['{"half', '語', 'large']);
  for (const [, erase] of lines.splice(1)) erase();
  expect(statSync(path).size).toBeGreaterThan(0);
  lines.pop()[1]();
  writeSync(writer, 'next\n');
  output.readNewLines();
  expect([statSync(path).size, lines[0][0]]).toEqual([5, 'next']);
});
