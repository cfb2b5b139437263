// /file sends a file that git ignores only on the operator's tap.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';

const COLLEAGUE = 1002;
let bridge;
beforeEach(async () => {
  bridge = await startBridge({
    workspaces: [{ slug: 'shop', files: { '.gitignore': 'customers.csv\n' } }],
    config: { telegram: { allowFrom: [OWNER, COLLEAGUE] } },
  });
  writeFileSync(join(bridge.workspaces[0].path, 'customers.csv'), 'canary,1\n');
});
afterEach(() => bridge.close());

const copiesIn = (chat) =>
  bridge.tg.shown.filter((shown) => shown.chat === chat && shown.text.includes('canary')).length;

it('asks the operator in their own chat, and sends it where it was asked for', async () => {
  const colleague = bridge.person({ from: COLLEAGUE, chat: ROOM });
  for (const label of ['Do not send', 'Send it']) {
    bridge.owner.mark();
    colleague.say('/file customers.csv');
    await colleague.sees('The operator has been asked');
    const card = await bridge.owner.card(/Send customers.csv from shop.*the group/s);
    expect(copiesIn(ROOM)).toBe(0);
    bridge.owner.tap(card, label);
    if (label === 'Do not send') await colleague.sees('was not sent');
  }
  await bridge.until('the file', () => copiesIn(ROOM) === 1);
  expect(copiesIn(OWNER)).toBe(0);
  expect(bridge.audit('file.confirmed')).toHaveLength(1);
});

it("needs the operator's tap even when they ask for it themselves", async () => {
  bridge.owner.say('/file customers.csv');
  const card = await bridge.owner.card('may hold secrets');
  expect(copiesIn(OWNER)).toBe(0);
  bridge.owner.tap(card, 'Send it');
  await bridge.until('the file', () => copiesIn(OWNER) === 1);
});
