import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openSendLog } from '../../../services/channel-slack/send-log.ts';
import { makeHome } from '../../support/home.ts';

function prepare() {
  const home = makeHome();
  onTestFinished(() => home.remove());
  const errors: string[] = [];
  const folder = join(home.channels, 'slack');
  return { folder, errors, open: () => openSendLog(home, { error: (what) => errors.push(what) }) };
}

it('keeps the latest attempts across restarts, and past a line that a crash cut short', () => {
  const { folder, open } = prepare();
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'slack-sends.log');
  const sendLog = open();
  for (let count = 1; count <= 2500; count++) sendLog.note(`key${count}`, `F${count}`);
  appendFileSync(path, '\ntorn 17');
  open().note('last', 'mark');
  const { find } = open();
  expect(['key1', 'key1501', 'torn', 'last'].map((key) => find(key)?.mark)).toEqual([
    undefined,
    'F1501',
    undefined,
    'mark',
  ]);
  expect(readFileSync(path, 'utf8').split('\n').length).toBeLessThan(2000);
});

it('still knows an attempt that it could not write down', () => {
  const { errors, open } = prepare();
  const sendLog = open();
  sendLog.note('key', 'mark');
  expect([sendLog.find('key')?.mark, errors]).toEqual(['mark', ['send not noted']]);
});
