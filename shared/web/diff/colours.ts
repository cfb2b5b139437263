// Syntax colours. Only positions and a few known class names are taken from the highlighter, never its text or markup.
import { basename, extname } from 'node:path';
import highlighter from 'highlight.js/lib/common';
import type { Stretch } from './words.ts';

export interface Coloured extends Stretch {
  colour: string;
}

/** Minified code and encoded data stay plain, since some grammars take cubic time on a long line or a long word. */
const isTooLong = (line: string) => line.length > 400 || /\b\w{100}/.test(line);

/** File names and extensions that the highlighter does not know by itself. */
const GRAMMAR_BY_NAME = new Map(
  Object.entries({
    bash: 'dockerfile containerfile .bashrc .zshrc',
    ini: '.cfg .conf .editorconfig .gitmodules .npmrc .properties',
    makefile: 'makefile',
    markdown: '.mdx',
    python: '.pyi',
    ruby: 'gemfile rakefile .rake',
    xml: '.htm .vue .svelte .astro .csproj',
  }).flatMap(([grammar, names]) => names.split(' ').map((name) => [name, grammar])),
);

/** The classes of diff.css, each with the highlighter's scopes that it colours. */
const COLOUR_BY_SCOPE = new Map(
  Object.entries({
    keyword: 'keyword doctag template-tag bullet deletion',
    string: 'string regexp link code addition',
    value: 'number literal symbol attr attribute variable template-variable meta selector-attr selector-pseudo',
    name: 'title section selector-class selector-id',
    type: 'type built_in name selector-tag',
    comment: 'comment quote',
    '': 'subst',
  }).flatMap(([colour, scopes]) => scopes.split(' ').map((scope) => [`hljs-${scope}`, colour])),
);

/** One piece of the highlighter's HTML: an opening tag, a closing tag, or a character or run of the code. */
const HTML_PIECE = /<span class="([^" ]*)[^>]*>|(<\/span>)|(&[^;]*;)|\n|[^<&\n]+/g;

export function grammarOf(path: string) {
  const name = basename(path).toLowerCase();
  const grammar = GRAMMAR_BY_NAME.get(name) ?? GRAMMAR_BY_NAME.get(extname(name)) ?? extname(name).slice(1);
  return highlighter.getLanguage(grammar) ? grammar : undefined;
}

/** Finds the coloured stretches of each of these consecutive lines. */
export function colourLines(lines: string[], grammar: string): Coloured[][] {
  const code = lines.map((line) => (isTooLong(line) ? '' : line)).join('\n');
  const { value } = highlighter.highlight(code, { language: grammar, ignoreIllegals: true });
  const result: Coloured[][] = [[]];
  const openColours: (string | undefined)[] = [];
  let end = 0;
  for (const [piece, scope, closingTag, entity] of value.matchAll(HTML_PIECE)) {
    const colour = openColours.at(-1);
    if (scope !== undefined) openColours.push(COLOUR_BY_SCOPE.get(scope) ?? colour);
    else if (closingTag) openColours.pop();
    else if (piece === '\n') {
      result.push([]);
      end = 0;
    } else {
      const [start, previous] = [end, result.at(-1)?.at(-1)];
      end += entity ? 1 : piece.length;
      if (previous?.end === start && previous.colour === colour) previous.end = end;
      else if (colour) result.at(-1)?.push({ start, end, colour });
    }
  }
  return result;
}
