// Large files between real processes, with a gateway that dies or runs out of room on the way.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, onTestFinished } from 'vitest';
import { sha256 } from '../../shared/base/ids.ts';
import { openLink } from '../../shared/wire/link.ts';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { hasTools } from '../support/tools.ts';

/** Its period is prime, so that no two of its pieces are alike. */
const CONTENT = Buffer.alloc(20 * 2 ** 20, Buffer.from(Array.from({ length: 251 }, (_, byte) => byte)));
const HALF = CONTENT.length / 2;

let bridge;
beforeEach(async () => {
  bridge = await startBridge();
});
afterEach(() => bridge.close());

/** Lets `begin` start a transfer, which stops half way, in the middle of a piece, because the gateway has no room. */
async function stallHalfWay(begin) {
  execFileSync('prlimit', ['--pid', `${bridge.pid('gateway')}`, `--fsize=${HALF + 1000}:`]);
  begin();
  await bridge.until('the status', () => bridge.health('gateway')?.problem?.includes('spool cannot be written'));
}
const withLimits = it.runIf(hasTools('prlimit'));

withLimits('sends a file of 20 MB whole, past a card and its tap, and a killed gateway', async () => {
  const { owner, agent } = bridge;
  writeFileSync(join(bridge.workspaces[0].path, 'large.bin'), CONTENT);
  await stallHalfWay(() => owner.say('/file large.bin'));
  owner.say(agent.script([{ ask: shell('rm notes') }, { say: 'Removed.' }]).prompt);
  owner.tap(await owner.card('rm notes'), 'Allow');
  await owner.sees('Removed.');
  const findFile = () => bridge.tg.view().find(({ file }) => file)?.file;
  expect(findFile()).toBeUndefined();

  await bridge.kill('gateway');
  expect(sha256((await bridge.until('the file', findFile)).bytes)).toBe(sha256(CONTENT));
});

withLimits('hands an attachment of 20 MB to the agent whole, past a command and a killed gateway', async () => {
  await stallHalfWay(() => bridge.tg.document('large.bin', CONTENT));
  bridge.owner.say('/help');
  await bridge.owner.sees('/status');
  expect(bridge.agent.events('prompt')).toEqual([]);

  await bridge.kill('gateway');
  const { text } = await bridge.agent.event('prompt');
  expect(sha256(readFileSync(/^- (.*large\.bin)$/m.exec(text)[1]))).toBe(sha256(CONTENT));
});

it('goes on writing and reading a blob where a killed gateway left off', async () => {
  const capabilities = { buttons: true, edit: true, rooms: false, liveThreadNames: false };
  const link = openLink({ home: bridge.home, log: console, peer: 'channel-terminal', capabilities });
  onTestFinished(link.close);
  async function* interruptedContent() {
    yield CONTENT.subarray(0, HALF);
    await bridge.kill('gateway');
    yield CONTENT.subarray(HALF);
  }
  const blob = await link.blobs.open(await link.blobs.write(interruptedContent()));
  const pieces = [];
  for await (const piece of blob.pieces) if (pieces.push(piece) === 80) await bridge.kill('gateway');
  expect(sha256(Buffer.concat(pieces))).toBe(sha256(CONTENT));
});
