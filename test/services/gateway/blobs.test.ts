// What the gateway accepts as a blob, what it keeps, and how it reads what earlier releases stored.
import { existsSync, readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { taskOf } from '../../../services/gateway/core/runs/store.ts';
import { queuedRequestsOf } from '../../../services/gateway/features/approvals/store.ts';
import { clearSpool } from '../../../services/gateway/kernel/blobs/prune.ts';
import { unsealEntry } from '../../../services/gateway/kernel/outbox/store.ts';
import { keyFor } from '../../../services/gateway/kernel/store/keys.ts';
import { createVault } from '../../../shared/base/vault.ts';
import { MIGRATIONS } from '../../../shared/schema/migrations.ts';
import { MAX_BLOB_BYTES, PIECE_BYTES } from '../../../shared/wire/blobs.ts';
import { blobText, putBlob } from '../../support/blobs.ts';
import { OPERATOR, startInProcess } from '../../support/in-process.ts';

const BLOB = 'aaaabbbbcccc';
const STORED = { stored: true };
const REFUSED = { refused: true };

function start() {
  const gateway = startInProcess();
  return {
    ...gateway,
    home: gateway.gw.home,
    put: (offset, text, last = false, blob = BLOB) =>
      gateway.fromRunner({ type: 'blob.write', blob, offset, bytes: Buffer.from(text), last }),
    get: (offset = 0, blob = BLOB) => gateway.say('channel-telegram', { type: 'blob.read', blob, offset }),
    startRun() {
      gateway.write('A task');
      return gateway.ordersOf('start').at(-1).run;
    },
  };
}

const longRequest = (whole) => ({
  call: 'c',
  digest: 'd',
  form: 'diff',
  title: 'Edit',
  body: { text: '+start', whole },
  risk: 'ordinary',
});

async function clearAsIfOld(gw) {
  for (const name of readdirSync(gw.home.spool)) utimesSync(join(gw.home.spool, name), 0, 0);
  await clearSpool(gw);
  return readdirSync(gw.home.spool).sort();
}

it('takes each piece any number of times, and serves a blob only once it is whole', () => {
  const { put, get } = start();
  expect([put(0, 'ab'), put(0, 'ab'), put(0, 'abc'), get()]).toEqual([STORED, STORED, STORED, REFUSED]);
  expect([put(3, 'd', true), put(3, 'd', true)]).toEqual([STORED, STORED]);
  expect(get(1)).toEqual({ bytes: Buffer.from('bcd'), size: 4 });
});

it('refuses to change, lengthen, shorten or discard a blob', () => {
  const { put, fromRunner, home } = start();
  put(0, 'ab');
  expect([put(0, 'xb'), put(0, 'a', true)]).toEqual([REFUSED, REFUSED]);
  put(2, 'cd', true);
  expect([put(0, 'xbcd', true), put(4, 'e', true), put(0, 'ab', true)]).toEqual([REFUSED, REFUSED, REFUSED]);
  fromRunner({ type: 'blob.discard', blob: BLOB });
  expect(blobText(home, BLOB)).toBe('abcd');
});

it('refuses a piece out of bounds', () => {
  const { put, get, home } = start();
  put(0, 'ab');
  for (const offset of [3, -1, 0.5, MAX_BLOB_BYTES + 1]) expect(put(offset, 'c')).toEqual(REFUSED);
  expect(put(2, 'c'.repeat(PIECE_BYTES + 1))).toEqual(REFUSED);
  put(2, '', true);
  expect([get(3), get(-1)]).toEqual([REFUSED, REFUSED]);

  const large = 'ddddeeeeffff';
  put(0, 'a', false, large);
  truncateSync(join(home.spool, `${large}.part`), MAX_BLOB_BYTES - 1);
  expect([put(MAX_BLOB_BYTES - 1, 'yz', true, large), put(MAX_BLOB_BYTES - 1, 'z', true, large)]).toEqual([
    REFUSED,
    STORED,
  ]);
});

it('refuses a path wherever an id belongs', () => {
  const { put, get, home, fromRunner, startRun, ordersOf } = start();
  const run = startRun();
  const sent = ordersOf('send').length;
  for (const blob of [home.config, '../config.yaml', '../notes.txt', `${BLOB}.part`, `${BLOB}\n`, '']) {
    const ended = { type: 'run.ended', run, outcome: 'done' };
    const files = [{ blob, path: blob, name: 'a', mime: 'text/plain' }];
    expect([
      put(0, 'x', true, blob),
      get(0, blob),
      fromRunner({ ...ended, answer: { text: 'x', whole: blob } }),
      fromRunner({ ...ended, answer: { text: 'x' }, files }),
    ]).toEqual([REFUSED, REFUSED, REFUSED, REFUSED]);
  }
  expect(ordersOf('send')).toHaveLength(sent);
  expect(existsSync(join(home.root, 'notes.txt'))).toBe(false);
});

it('asks for a piece again while the spool cannot be written', () => {
  const { put, home } = start();
  rmSync(home.spool, { recursive: true, force: true });
  writeFileSync(home.spool, '');
  expect(put(0, 'ab', true)).toEqual({ stored: false });
  rmSync(home.spool);
  expect(put(0, 'ab', true)).toEqual(STORED);
});

it('clears old and unfinished blobs, but not those of an open card or a queued request', async () => {
  const { gw, home, put, fromRunner, startRun } = start();
  const run = startRun();
  const blobs = Array.from({ length: 6 }, () => putBlob(home, 'whole'));
  for (const blob of blobs) fromRunner({ type: 'permission', run, id: blob, request: longRequest(blob) });
  expect(queuedRequestsOf(gw, run)).toHaveLength(1);
  putBlob(home, 'unused');
  put(0, 'unfinished');
  expect(await clearAsIfOld(gw)).toEqual(blobs.sort());
});

it('offers a file that a long answer names after its inline part', () => {
  const { home, fromRunner, startRun, lastCard } = start();
  const whole = putBlob(home, `\`\`\`\n${'log line\n'.repeat(20_000)}MEDIA:example.png\n\`\`\`\nMEDIA:a.png`);
  fromRunner({ type: 'run.ended', run: startRun(), outcome: 'done', answer: { text: 'log line', whole } });
  expect(lastCard().text).toContain('a.png');
});

describe('a value that was stored with paths in the spool', () => {
  function startWithOldValues() {
    const gateway = start();
    const run = gateway.startRun();
    const blob = putBlob(gateway.home, 'content');
    const path = `/home/before/.caraka/spool/${blob}`;
    const [oldFile, file] = [{ path }, { blob }].map((content) => ({ ...content, name: 'a.txt', mime: 'text/plain' }));
    const seal = (value) => createVault(keyFor(gateway.gw, 'vault')).seal(value);
    return { ...gateway, run, blob, path, oldFile, file, seal };
  }

  it('opens as a task, and keeps its blob', async () => {
    const { gw, database, blob, oldFile, file, seal } = startWithOldValues();
    database.prepare('UPDATE runs SET task = ?').run(seal({ prompt: 'p', files: [oldFile], recordings: [oldFile] }));
    const row = database.prepare('SELECT * FROM runs').get();
    expect(taskOf(gw, row)).toEqual({ prompt: 'p', files: [file], recordings: [file] });
    expect(await clearAsIfOld(gw)).toEqual([blob]);
  });

  it.each([1, 2])('opens as an order of format %i, whose other paths stay', (version) => {
    const { gw, blob, path, oldFile, file, seal } = startWithOldValues();
    const open = (order) =>
      unsealEntry(gw, { content: seal(version > 1 ? { $version: version, value: { order } } : { order }) }).order;
    const send = { type: 'send', to: { chat: { id: OPERATOR, room: false } }, kind: 'answer', text: path };
    expect(open({ ...send, whole: path, folded: { text: '', whole: path }, files: [oldFile] })).toEqual({
      ...send,
      whole: blob,
      folded: { text: '', whole: blob },
      files: [file],
    });
    expect(open({ type: 'transcribe', file: oldFile }).file).toEqual(file);
    expect(open({ type: 'export', workspace: 'shop', path: 'src/a.txt' }).path).toBe('src/a.txt');
  });

  it('opens as a card that can still be decided, and keeps its blob', async () => {
    const { gw, database, run, blob, path, fromRunner, lastCard, tap, ordersOf } = startWithOldValues();
    fromRunner({ type: 'permission', run, id: 'r', request: longRequest(blob) });
    database.prepare('UPDATE choices SET whole = ?').run(path);
    database.exec(/UPDATE choices SET whole = .*;/.exec(MIGRATIONS.join('\n'))[0]);
    expect(await clearAsIfOld(gw)).toEqual([blob]);
    tap(lastCard(), 'Allow');
    expect(ordersOf('decide')).toMatchObject([{ digest: 'd', decision: 'allow' }]);
  });

  it('opens as a queued request, with its digest', () => {
    const { gw, database, run, blob, path, seal } = startWithOldValues();
    const insert = database.prepare("INSERT INTO queuedRequests (id, run, request) VALUES ('r', ?, ?)");
    insert.run(run, seal({ permission: longRequest(path) }));
    expect(queuedRequestsOf(gw, run)).toMatchObject([{ permission: longRequest(blob) }]);
  });
});
