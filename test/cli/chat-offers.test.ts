import { expect, it } from 'vitest';
import { createTerminal } from '../../cli/chat/terminal.ts';
import { parse } from '../../shared/markdown/parse.ts';

it('prints an evidence line without taking the numbers from an open Retry card', async () => {
  const printed: string[] = [];
  const { channel, choices } = createTerminal('en', { print: (text) => printed.push(text) });
  const post = (kind, text, label) => channel.post({ kind, blocks: parse(text), buttons: [{ label, data: label }] });
  await post('notice', '1 file changed', 'Undo');
  await post('card', 'Interrupted', 'Retry');
  await post('notice', '2 files changed', 'Undo');
  expect(printed.at(-1)).toContain('2 files changed');
  expect(choices.current.buttons).toMatchObject([{ label: 'Retry' }]);
});
