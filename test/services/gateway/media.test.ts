// The `MEDIA:` lines of an answer are those that its reader sees as lines of their own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { mediaPathsIn } from '../../../services/gateway/features/files/media.ts';
import { startBridge } from '../../support/bridge.ts';

it.each([
  ['Here.\r\nMEDIA: out/a.png \r\nDone.', 'out/a.png'],
  ['Here:\n\n  MEDIA:a.png', 'a.png'],
  ['1. The chart\n   - MEDIA:a.png', 'a.png'],
  ['**MEDIA:** `my chart.png`', 'my chart.png'],
  ['`MEDIA:a.png`', 'a.png'],
  ['MEDIA:"my chart.png"\nMEDIA:“my chart.png”', 'my chart.png'],
  ['MEDIA:pkg/__init__.py', 'pkg/__init__.py'],
  ['```\nMEDIA:example.png\n```\nMEDIA:a.png', 'a.png'],
])('finds the file in %j', (text, path) => expect(mediaPathsIn(text)).toEqual([path]));

it.each([
  '~~~text\nMEDIA:a.png\n~~~',
  '````\n```\nMEDIA:a.png\n```\n````',
  '```\nMEDIA:a.png',
  '- Like this:\n  ```\n  MEDIA:a.png\n  ```',
  'Like this:\n\n    MEDIA:a.png',
  '> MEDIA:a.png',
  'Write MEDIA:a.png to offer it.',
  '`MEDIA:a.png` offers a file.',
  '~~MEDIA:a.png~~',
  'MEDIA:',
])('finds no file in %j', (text) => expect(mediaPathsIn(text)).toEqual([]));

it('gives a button to the line outside a code block, and none to the one inside', async () => {
  const bridge = await startBridge();
  onTestFinished(() => bridge.close());
  writeFileSync(join(bridge.workspaces[0].path, 'real.txt'), 'real');
  bridge.owner.say(bridge.agent.script([{ say: '```\nMEDIA:example.txt\n```\n**MEDIA:** real.txt' }]).prompt);
  await bridge.owner.card('real.txt');
  expect(
    bridge.tg.shown.filter(({ text, buttons }) => buttons?.some((button) => /Send/.test(button.text)) && text),
  ).toHaveLength(1);
});
