import { expect, it } from 'vitest';
import { createTerminal } from '../../cli/chat/terminal.ts';
import { parse } from '../../shared/markdown/parse.ts';

it('prints the reply to /lock at once, while an open request keeps the numbers', async () => {
  const printed = [];
  const { channel, choices } = createTerminal('en', { print: (text) => printed.push(text) });
  const post = (text, button) => channel.post({ kind: 'card', blocks: parse(text), buttons: [button] });
  const request = await post('Run this command?', { label: 'Reject', style: 'danger', data: 'reject' });
  await post('Locked.', { label: 'Resume grants', data: 'resume' });
  expect([printed.at(-1).trim(), choices.current.messageId]).toEqual(['Locked.', request]);
  choices.close(request);
  expect(printed.at(-1)).toContain('Resume grants');
});
