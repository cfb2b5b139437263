// What the runner says while a blob is on its way. The gateway here stores no piece until the test lets it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { blobText, putBlob } from '../../support/blobs.ts';
import { edit, shell } from '../../support/fakes/agent.ts';
import { startRunner } from './rig.ts';

const longEdit = edit('long.txt', `${'A line of it.\n'.repeat(15_000)}The end.\n`);
const longAnswer = `${'word '.repeat(40_000)}end`;

let rig: Awaited<ReturnType<typeof startRunner>>;
beforeEach(async () => {
  rig = await startRunner({ workspaces: { shop: {}, blog: {} }, config: { voice: { command: ['cat'] } } });
  rig.disk.isFull = true;
});
afterEach(() => rig.close());

const firstPiece = () => rig.until('a piece', () => rig.disk.refusedPieces);
/** Resolves once the runner has handled every earlier order, and the gateway has all that it was free to say. */
const roundTrip = () => rig.order({ type: 'session.close', session: 'none' });

it("holds a long request until all of it is stored, and lets another run's card pass", async () => {
  const run = rig.start([{ ask: longEdit }]);
  await firstPiece();
  await rig.start([{ ask: shell('rm notes') }], { workspace: 'blog' }).fact('permission');
  expect(run.all('permission')).toEqual([]);

  rig.disk.isFull = false;
  const asked = await run.fact('permission');
  expect(blobText(rig.home, asked.request.body.whole)).toContain('+The end.');
  await rig.decide(asked, 'allow');
  expect((await run.event('outcome')).outcome).toBe('allow_once');
});

it('stops an agent at once while its request is held, and reports the two in order', async () => {
  const run = rig.start([{ ask: longEdit }]);
  await firstPiece();
  const cancelled = run.cancel();
  expect((await run.event('outcome')).outcome).toBe('cancelled');

  rig.disk.isFull = false;
  await Promise.all([cancelled, run.ended()]);
  const types = rig.facts.map(({ type }) => type);
  expect(types.filter((type) => type === 'permission' || type === 'run.ended')).toEqual(['permission', 'run.ended']);
});

// The gateway takes a failed `cancel` to mean that no answer will come.
it('fails the cancel of a finished run only after its answer', async () => {
  const run = rig.start([{ say: longAnswer }]);
  await firstPiece();
  const cancelled = run.cancel();
  await roundTrip();
  expect(rig.all('settled').filter(({ result }) => result.type === 'failed')).toEqual([]);

  rig.disk.isFull = false;
  expect((await cancelled).type).toBe('failed');
  expect(blobText(rig.home, run.all('run.ended')[0].answer.whole)).toBe(longAnswer);
});

it("reports the work that an agent goes on with only after its turn's answer", async () => {
  const run = rig.start([{ say: longAnswer }, { after: [{ wait: true }, { say: 'One more thing.' }] }]);
  await firstPiece();
  await run.event('wait');
  run.release();
  await rig.until('the later work', () => rig.previews.some(({ text }) => text.includes('One more')));
  await roundTrip();
  expect(rig.all('run.adopted')).toEqual([]);

  rig.disk.isFull = false;
  await rig.fact('run.adopted');
  expect(run.all('run.ended')).toHaveLength(1);
});

it('keeps no copy of a recording, and says so if the gateway no longer has it', async () => {
  const transcribe = (blob) => rig.order({ type: 'transcribe', file: { blob, name: 'voice.ogg', mime: 'audio/ogg' } });
  expect(await transcribe(putBlob(rig.home, 'Hello.'))).toEqual({ type: 'text', text: 'Hello.' });
  expect(readdirSync(join(rig.home.run, 'scratch'))).toEqual([]);
  expect((await transcribe('no-such-blob')).text).toMatch(/voice.ogg.*again/);
});
