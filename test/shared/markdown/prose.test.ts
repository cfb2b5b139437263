// Paths, patterns and formulas in prose show as they were written, and real markup still works beside them.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { toDiscordMarkdown } from '../../../services/channel-discord/format.ts';
import { format } from '../../../services/channel-whatsapp/markup.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { render } from '../../../shared/markdown/render.ts';
import { textOf } from '../../../shared/markdown/tree.ts';
import { code, fence, md } from '../../../shared/markdown/write.ts';
import { startBridge } from '../../support/bridge.ts';
import { read } from '../../support/fakes/discord/markdown.ts';

const SENTENCES = readFileSync(new URL('prose.txt', import.meta.url), 'utf8')
  .trimEnd()
  .split('\n');

const shown = (markdown) => render(parse(markdown));
const styled = (markdown, style) => textOf(parse(markdown)[0].spans.filter((span) => span[style]));

describe('prose', () => {
  it.each(SENTENCES)('shows every character of %s', (text) => {
    expect(shown(text)).toBe(text);
    expect(read(toDiscordMarkdown(parse(text))).text).toBe(text);
    expect(format({ blocks: parse(text) }).replace(/```|\u200b/g, '')).toBe(text);
  });

  it('reaches the chat whole in an agent’s answer', async () => {
    const bridge = await startBridge();
    onTestFinished(() => bridge.close());
    const say = SENTENCES.slice(0, 20).join(' ');
    bridge.owner.say(bridge.agent.script([{ say }]).prompt);
    await bridge.owner.sees(say);
  });

  it.each(['curl -s \\\n--fail', '$$\na\n=\nb\n+ c\n$$'])('keeps the lines of %j', (text) =>
    expect(shown(text)).toBe(text),
  );

  it('keeps any paths, patterns and formulas, between words that are styled', () => {
    const some = (...pieces) => fc.array(fc.constantFrom(...pieces), { minLength: 2, maxLength: 5 });
    const names = ['work', '.cache', '_site', '__init__.py', '*.ts', '**', '*', '(x86)', '[id]', '#1', '~tmp', 'a_b'];
    const windows = fc.tuple(fc.constantFrom('D:\\dev', '\\\\host\\share', '.\\src'), some(...names));
    const term = fc.oneof(
      windows.map(([root, rest]) => [root, ...rest].join('\\')),
      some(...names).map((rest) => ['src', ...rest].join('/')),
      some('\\d+', '\\.', '.*', '[a-z]*', '(a|b)', '\\[', '\\]', '\\*', '\\\\', '\\(', '_').map(
        (atoms) => `^${atoms.join('')}$`,
      ),
      fc
        .tuple(some('a', '2', 'x_1', '(a+b)', 'v[i]', 'f[i](x)'), fc.constantFrom('*', '**'))
        .map(([factors, operator]) => factors.join(operator)),
    );
    fc.assert(
      fc.property(term, term, term, (a, b, c) => {
        const text = `See ${a} and **this**, ${b} or *that* (${c}).`;
        expect(shown(text)).toBe(`See ${a} and this, ${b} or that (${c}).`);
        expect([styled(text, 'bold'), styled(text, 'italic')]).toEqual(['this', 'that']);
      }),
      { seed: 5, numRuns: 1500 },
    );
  });
});

describe('markup', () => {
  it.each([
    ['**Note:** read it', 'bold', 'Note:', 'Note: read it'],
    ['in **D:\\work\\.cache\\** now', 'bold', 'D:\\work\\.cache\\', 'in D:\\work\\.cache\\ now'],
    ['**src/** and **/status**', 'bold', 'src//status', 'src/ and /status'],
    ['**Changed src/**/*.ts**', 'bold', 'Changed src/**/*.ts', 'Changed src/**/*.ts'],
    ['**Use *args**', 'bold', 'Use *args', 'Use *args'],
    ['**.env**, "**a**"/**b**', 'bold', '.envab', '.env, "a"/b'],
    ['**file**nya di**hapus**', 'bold', 'filehapus', 'filenya dihapus'],
    ['これは**注意：**です', 'bold', '注意：', 'これは注意：です'],
    ['**`a*b`**: ok', 'bold', 'a*b', 'a*b: ok'],
    ['✅**Done**—next', 'bold', 'Done', '✅Done—next'],
    ['***both*** and ***one** two*', 'italic', 'bothone two', 'both and one two'],
    ['(*really*), *a*b + c*d*.', 'italic', 'reallya*b + c*d', '(really), a*b + c*d.'],
    ['*Done.* _Two words_!', 'italic', 'Done.Two words', 'Done. Two words!'],
    ['~~old~~ new', 'strike', 'old', 'old new'],
    ['[**a**](https://example.com/?b&amp;c)', 'bold', 'a', 'a (https://example.com/?b&amp;c)'],
  ])('still styles %s', (text, style, words, whole) => {
    expect([styled(text, style), shown(text)]).toEqual([words, whole]);
  });

  it.each([
    ['| `a|b` | either |', ['a|b', 'either']],
    ['| a || b | either |', ['a || b', 'either']],
    ['| a\\|b | `c \\| d` |', ['a|b', 'c | d']],
    ['| |x| | D:\\a\\.b\\ |', ['|x|', 'D:\\a\\.b\\']],
    ['|a|b|', ['a', 'b']],
    ['| a | ls | wc |', ['a', 'ls | wc']],
  ])('finds the cells of %s', (row, cells) => {
    expect(parse(`| Op | Use |\n|-|-|\n${row}`)[0].rows[0].map(textOf)).toEqual(cells);
  });
});

describe('escapes', () => {
  it.each([
    ['📁 New tasks here go to **my\\_shop**.', '📁 New tasks here go to my_shop.'],
    ['Fix List\\<T\\> \\& \\#12 in \\~/a with \\`npm test\\`', 'Fix List<T> & #12 in ~/a with `npm test`'],
    ['See src/my\\_file.ts and my\\_long\\_name.py at HEAD\\~1', 'See src/my_file.ts and my_long_name.py at HEAD~1'],
    ['🎙 rename the \\*big button\\*', '🎙 rename the *big button*'],
    ['\\- one\n1\\. two\n\\# three', '- one\n1. two\n# three'],
  ])('are read in %j, as an agent or an earlier release wrote it', (text, plain) => expect(shown(text)).toBe(plain));

  it('hide no character of a command', () => {
    expect(shown(fence('+ rm a\ufdd0b'))).toBe('+ rm a\ufffdb');
  });

  it('keep any value as text, wherever a template puts it', () => {
    const value = fc
      .string({ unit: fc.constantFrom(...'aC1 .)(*_`[]<>|~&#-+=\\!:/^$"%', 'https://x.example/'), minLength: 1 })
      .map((text) => text.trim())
      .filter(Boolean);
    fc.assert(
      fc.property(value, value, (a, b) => {
        const text = md`**${a}** · ${b} (${a}), ${code('\\d')} **${b}**.`;
        expect(shown(text)).toBe(`${a} · ${b} (${a}), \\d ${b}.`);
        expect(styled(text, 'bold')).toBe(a + b);
        expect(shown(md`- ${a}\n\n> ${b}`)).toBe(`• ${a}\n\n> ${b}`);
      }),
      { seed: 6, numRuns: 1500 },
    );
  });
});
