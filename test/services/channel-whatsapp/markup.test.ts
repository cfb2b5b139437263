import fc from 'fast-check';
import { expect, it } from 'vitest';
import { interactiveMessages } from '../../../services/channel-whatsapp/cloud/buttons.ts';
import { format } from '../../../services/channel-whatsapp/markup.ts';
import { whatsappTexts } from '../../../services/channel-whatsapp/texts.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { Interactive } from '../../support/fakes/whatsapp/cloud-rules.ts';
import { onScreen } from '../../support/fakes/whatsapp/phone.ts';

it.each([
  ['# Title\n\n**bold**, *italic*, ~~gone~~ and `a_b`', '*Title*\n\n*bold*, _italic_, ~gone~ and `a_b`'],
  ['**one\ntwo** un**believ**able', '*one*\n*two* unbelievable'],
  ['```js\nlet a = *b*;\n```', '```let a = *b*;```'],
  ['- a\n- b\n\n1. c\n\n> d', '• a\n• b\n\n1. c\n\n> d'],
  ['[docs](https://example.com/_a_) in ~5 min', 'docs (https://example.com/_a_) in ~5 min'],
  ['See README.md and __init__.py, snake_case_name', 'See ```README.md``` and ```__init__.py,``` snake_case_name'],
  ['| a | 名前 |\n|-|-|\n| 10 | x |', '```a   名前\n--  ----\n10  x```'],
])('writes %j in WhatsApp markup', (markdown, expected) => {
  expect(format({ blocks: parse(markdown) })).toBe(expected);
});

it('shows every character of text and code, whatever marks they hold', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab *_~`.', '```', '🎉'), minLength: 1, maxLength: 12 });
  const style = fc.constantFrom({}, {}, { bold: true }, { italic: true }, { strike: true }, { code: true });
  const span = fc.tuple(text, style).map(([text, style]) => ({ text, ...style }));
  const block = fc.oneof(
    fc.array(span, { minLength: 1, maxLength: 4 }).map((spans) => ({ type: 'paragraph', spans })),
    text.map((text) => ({ type: 'code', language: '', text })),
  );
  const showsAll = fc.property(fc.array(block, { minLength: 1, maxLength: 2 }), (blocks) => {
    fc.pre(render(blocks).trim() !== '');
    expect(onScreen(format({ blocks })).trim()).toBe(render(blocks).trim());
  });
  fc.assert(showsAll, { seed: 1, numRuns: 3000 });
});

it('offers up to 25 options within the limits, each distinct and with its whole label', () => {
  const label = fc.string({
    unit: fc.constantFrom('a', 'Allow for thirty minutes ', '🎉'),
    minLength: 1,
    maxLength: 2,
  });
  const fits = fc.property(fc.array(label, { minLength: 1, maxLength: 25, size: 'max' }), (labels) => {
    const buttons = labels.map((label, index) => ({ label: label.trim(), data: `${index}` }));
    const options = interactiveMessages('Pick', buttons, whatsappTexts.en)
      .map((each) => Interactive.parse(each).action)
      .flatMap((action) => action.buttons?.map(({ reply }) => reply) ?? action.sections[0].rows);
    expect(options.map(({ id }) => id)).toEqual(buttons.map(({ data }) => data));
    expect(new Set(options.map(({ title }) => title)).size).toBe(labels.length);
    for (const { id, title, description = title } of options) expect(description).toContain(buttons[id].label);
  });
  fc.assert(fits, { seed: 1, numRuns: 200 });
});
