import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createCommandPrefixer, withCommandPrefix } from '../../../shared/channel-kit/command-prefix.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { chatCommand, code, fence, md, paragraphs } from '../../../shared/markdown/write.ts';

const NAMES = ['stop', 'ws'];
const shown = (markdown: string) => render(parse(withCommandPrefix(markdown, '!', NAMES)));

it.each([
  ['Send /stop, or `/ws add` (/ws).', 'Send !stop, or !ws add (!ws).'],
  [md`Use ${chatCommand('/stop')}.`, 'Use !stop.'],
  [
    md`Allowed ${code('/ws')} for ${'the /stop page'}. /stop ends it.`,
    'Allowed /ws for the /stop page. !stop ends it.',
  ],
  [
    '/tmp /stop/x /stop.js /stopped a/stop https://a.example/stop',
    '/tmp /stop/x /stop.js /stopped a/stop https://a.example/stop',
  ],
  [md`${chatCommand('/stop')} ${'<text>'}: ${code('ls /ws')}\n\n> /ws`, '!stop <text>: ls /ws\n\n> /ws'],
  [paragraphs(fence('/stop\n```\n/ws'), '/ws'), '/stop\n```\n/ws\n\n!ws'],
])('shows %j as %j', (markdown, text) => {
  expect(shown(markdown)).toBe(text);
});

it('never changes text that was put into a message as text, code or a code block', () => {
  const texts = fc.string({ unit: fc.constantFrom('/stop', '/ws', ' ', '`', '(', '*', '_', '.', 'a', '\\', '\n') });
  fc.assert(
    fc.property(texts, (text) => {
      for (const markdown of [md`Title: ${text}`, md`Path: ${code(text)}`, fence(text)])
        expect(withCommandPrefix(markdown, '!', NAMES)).toBe(markdown);
    }),
    { seed: 17, numRuns: 500 },
  );
});

it('waits for the names of the commands, and leaves an agent’s markdown alone', async () => {
  const { inOrder, setNames } = createCommandPrefixer('!');
  const orders = Promise.all([false, true].map((verbatim) => inOrder({ type: 'send', text: '/stop', verbatim })));
  setNames(NAMES);
  expect((await orders).map(({ text }) => text)).toEqual(['!stop', '/stop']);
  expect(await createCommandPrefixer().inText('/stop')).toBe('/stop');
});
