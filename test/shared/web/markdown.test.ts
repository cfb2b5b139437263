// A card's markdown, as the dashboard and the review page draw it.
import { expect, it } from 'vitest';
import { drawCardText } from '../../../shared/web/markdown.ts';

const draw = (markdown: string) => `${drawCardText(markdown, 'en')}`;

it('keeps a step of a plan struck out', () => {
  expect(draw('First ~~drop the table~~ copy it.')).toContain('First <s>drop the table</s> copy it.');
});

it('draws each line of a command as text, in an element of its own', () => {
  expect(draw('```sh\necho <b>\n\nls\n```')).toContain(
    '<pre><span>echo &lt;b&gt;\n</span><span>\n</span><span>ls</span></pre>',
  );
});
