// Markdown that is mostly marks, with numbered words between them to be counted afterwards.
import fc from 'fast-check';

const MARKS = [
  ...['\n', '\n', '\n\n', '\r\n', ' ', '    ', '\t', '\n> ', '> ', '\n- ', '- ', '\n  - ', '\n1. ', '\n# ', '\n---\n'],
  ...[
    '*',
    '**',
    '_',
    '__',
    '~~',
    '`',
    '\n```\n',
    '\n```',
    '\n````',
    '\\',
    '<',
    '>',
    '&',
    '<!-- ',
    '&amp;',
    '"',
    '😀',
    '日本',
  ],
  ...[
    '[',
    ']',
    '](',
    ')',
    '![',
    ']: ',
    'https://a.example/',
    'javascript:',
    '|',
    ' | ',
    '\n|-|-|\n',
    '\n| a | b |\n|-|-|\n',
  ],
];

export const documents = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...MARKS), weight: 2 }, fc.constant('')), {
    maxLength: 120,
    size: 'max',
  })
  .map((pieces) => pieces.map((piece, index) => piece || `Q${index}Z`).join(''));

export const wordsIn = (text: string) => text.match(/Q\d+Z/g) ?? [];
