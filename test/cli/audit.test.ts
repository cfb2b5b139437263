import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { OUTPUT_FORMATS } from '../../cli/audit/list.ts';
import { keyFile } from '../../shared/secrets/secrets.ts';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { bundle } from '../support/services.ts';
import { commandIn } from './command.ts';
import { launch } from './fixture.ts';

let bridge;
let caraka;
let decided;
const audit = (...words) => caraka('audit', ...words);
const rows = async (...words) => (await audit(...words)).stdout.split('\n').filter(Boolean).map(JSON.parse);
const tamper = (sql) => bridge.alter(sql);

beforeEach(async () => {
  bridge = await startBridge({ topics: false });
  caraka = commandIn(bridge.env);
  bridge.owner.say(bridge.agent.script([{ ask: shell('npm test') }, { say: 'Green.' }]).prompt);
  bridge.owner.tap(await bridge.owner.card('npm test'), 'Allow');
  await bridge.owner.sees('Green.');
  [decided] = bridge.audit('choice.decided');
});
afterEach(() => bridge.close());

it('lists and filters', async () => {
  const events = async (...words) => (await rows('--json', ...words)).map(({ event }) => event);
  expect(await events('--event', 'request')).toEqual(['request.asked', 'request.allowed']);
  expect(await events('--event', 'request', '-n', '1', '--since', '1h')).toEqual(['request.allowed']);
  expect(await events('--actor', '1001', '--event', 'choice')).toEqual(['choice.decided']);
  expect(await events('--until', '2020-01-01')).toEqual([]);
  expect((await audit('--search', 'NPM TEST')).stdout).toMatch(/^\d+ [\d-]+ [\d:]+ request\.asked .*name="npm test"/);
  expect(await audit('--since', '2027-02-30')).toMatchObject({ code: 2, stderr: expect.stringContaining('2h or 7d') });
  expect((await audit('verfy')).code).toBe(2);
});

it('follows', async () => {
  const following = launch([bundle('caraka'), 'audit', '-f', '--event', 'message.received'], bridge.env);
  await following.prints(/message\.received/);
  bridge.owner.say('/status');
  await following.prints(/command=status/);
  following.child.kill();
  expect((await following.done).stdout.match(/message\.received/g)).toHaveLength(2);
});

it('exports every row, and no cell that a spreadsheet would run', async () => {
  const exported = await rows('export');
  expect(exported.map(({ id }) => id)).toEqual(
    bridge
      .audit()
      .map(({ id }) => id)
      .slice(0, exported.length),
  );
  expect(exported[decided.id - 1].detail).toEqual(JSON.parse(decided.detail));
  expect((await audit('export', '--format', 'csv', '--event', 'request')).stdout.split('\r\n')).toHaveLength(4);
  const row = {
    id: 1,
    at: 0,
    event: '=1+1',
    actor: ' @SUM(A1)',
    session: '\t-2',
    run: '\r+3',
    detail: '{"a":"b;=c"}',
    hash: '',
  };
  expect(OUTPUT_FORMATS.csv.line(row)).toBe(
    `"1","1970-01-01T00:00:00.000Z","'=1+1","' @SUM(A1)","'\t-2","\\u{d}+3","{""a"":""b;'=c""}",""\r\n`,
  );
});

it('gives a receipt, and refuses one whose card was changed', async () => {
  const receipt = await audit('receipt', `${decided.id}`);
  expect(receipt.code).toBe(0);
  expect(receipt.stdout).toMatch(
    /Offered to +telegram:1001 in chat 1001.*Outcome +.*Allow.*, telegram:1001.*│ npm test.*✔/s,
  );
  expect((await audit('receipt', '1')).stderr).toContain('names no card');

  tamper("UPDATE choices SET shown = replace(shown, 'npm test', 'ls'), outcome = 'reject'");
  const [forged] = await rows('receipt', `${decided.id}`, '--json');
  expect(forged).toMatchObject({ faults: ['text', 'decision'], outcome: 'allow', request: 'npm test' });
  expect(forged.shown).toBeUndefined();

  tamper('DELETE FROM choices');
  expect(await audit('receipt', `${decided.id}`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no longer kept'),
  });
});

it('verifies without writing, makes no key, and is honest after a change of key', async () => {
  const { home } = bridge;
  const head = (await audit('head')).stdout;
  for (const name of ['gateway', 'agent-runner', 'channel-telegram']) await bridge.stop(name);
  const before = readFileSync(home.database);
  expect((await audit('verify', '--head', head)).code).toBe(0);

  const old = join(home.base, 'old.key');
  renameSync(keyFile(home), old);
  expect(await audit('verify')).toMatchObject({ code: 78, stderr: expect.stringContaining('approval.key is missing') });
  expect(existsSync(keyFile(home))).toBe(false);
  expect(readFileSync(home.database).equals(before)).toBe(true);

  await bridge.start('gateway');
  expect(await audit('verify')).toMatchObject({ code: 3, stdout: expect.stringContaining('cannot be checked') });
  expect((await audit('verify', '--old-key', old)).code).toBe(0);
  tamper(`DROP TRIGGER audit_no_update; UPDATE audit SET actor = 'telegram:2' WHERE id = ${decided.id}`);
  expect(await audit('verify', '--old-key', old)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`Row ${decided.id} was changed`),
  });
  expect((await rows('receipt', `${decided.id}`, '--json', '--old-key', old))[0].faults).toEqual(['row', 'decision']);
});
