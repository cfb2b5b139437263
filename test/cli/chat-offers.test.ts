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

it("numbers an offer after the open request's buttons, and only while that request is open", async () => {
  const printed: string[] = [];
  const tapped: string[] = [];
  const { channel, enter, numberedButtons } = createTerminal('en', { print: (text) => printed.push(text) });
  channel.listen(async ({ data }) => ({ count: tapped.push(data) }));
  const post = (kind, ...buttons) => channel.post({ kind, blocks: parse('Text'), buttons });
  const request = await post('card', { label: 'Allow', data: 'allow' }, { label: 'No', data: 'no', style: 'danger' });
  await post('notice', { label: 'Send it now', data: 'send' });
  expect(printed.at(-1)).toContain('[3] Send it now');
  for (const number of ['3', '3']) await enter(number);
  await post('notice', { label: 'Remove it', data: 'remove' });
  await enter('1');
  await channel.edit(request, { kind: 'card', blocks: parse('Allowed') });
  expect([tapped, numberedButtons(), printed.at(-1)]).toEqual([['send', 'allow'], [], 'Allowed']);
});

it.each([undefined, 'danger'])(
  'shows the open request again when a card that was asked for must wait (%s)',
  async (style) => {
    const printed: string[] = [];
    const { channel, enter } = createTerminal('en', { print: (text) => printed.push(text) });
    channel.listen(async () => ({}));
    const post = (text, button) => channel.post({ kind: 'card', blocks: parse(text), buttons: [button] });
    await post('Run this command?', { label: 'Reject', data: 'reject', style: 'danger' });
    await enter('/merge');
    await post('Merge this?', { label: 'Cancel', data: 'cancel', style });
    expect(printed.slice(-2).join()).toMatch(/comes first.*Run this command.*\[1\] Reject/s);
  },
);
