import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openJournal } from '../../../services/channel-whatsapp/baileys/journal.ts';
import { makeHome } from '../../support/home.ts';

it('keeps a message that arrives after its folder was deleted', () => {
  const home = makeHome();
  onTestFinished(home.remove);
  const journal = openJournal(home);
  rmSync(join(home.root, 'whatsapp-journal'), { recursive: true });
  const heard = { fact: { text: 'Fix the cart' } };
  journal.add(heard);
  const reopened = openJournal(home);
  expect(reopened.undelivered.map(reopened.read)).toEqual([heard]);
});
