// Our own parsers and scanners, each as a function of one text, and the marks that mean something to them.

import { renderMessage } from '../../../cli/chat/look.ts';
import { createReader } from '../../../services/agent-runner/agents/cli/reader.ts';
import { assess } from '../../../services/agent-runner/assess/index.ts';
import { makeVisible } from '../../../services/agent-runner/base/visible.ts';
import * as discord from '../../../services/channel-discord/format.ts';
import * as signal from '../../../services/channel-signal/format.ts';
import * as slack from '../../../services/channel-slack/format.ts';
import { plainMessage } from '../../../services/channel-telegram/entities.ts';
import * as telegram from '../../../services/channel-telegram/format.ts';
import * as whatsapp from '../../../services/channel-whatsapp/markup.ts';
import type { Channel, Content } from '../../../shared/channel-kit/channel.ts';
import { planSendSteps } from '../../../shared/channel-kit/plan.ts';
import { channelTexts } from '../../../shared/channel-kit/texts.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { code, fence, literal } from '../../../shared/markdown/write.ts';
import { createScrubber } from '../../support/config.ts';

export interface Subject {
  run(text: string): unknown;
  marks: string[];
  /** What a run of marks may follow, to put the scanner into another state. */
  openings: string[];
}

const TEXT = ['a', '1', ' ', '\n', '\t', '\r', '\\', '"', "'", '.', '-', '\u0301', '\u202e', '😀', '\ud83d', '\u0000'];

const MARKDOWN = {
  marks: [
    ...TEXT,
    ...[
      '*',
      '*a',
      '**a ',
      '*a* ',
      '_',
      '_a ',
      '~',
      '~~a',
      '`',
      '`a` ',
      '``a`',
      '```\n',
      '[',
      ']',
      '[a](',
      '![',
      '[a](b)',
    ],
    ...[
      '(',
      ')',
      '<',
      '<a ',
      '&',
      '#',
      '# a\n',
      '>',
      '> a\n',
      '- ',
      '- a\n',
      '1. ',
      '|',
      '|a',
      '|a|b|\n',
      '\\|',
      'a\n\n',
    ],
    ...['https://', 'https://a.b ', 'http://a', '://', 'a.b', '@a', '/a', ':a', '<@1', '||'],
  ],
  openings: ['', 'a', '```\n', '`', '> ', '- ', '# ', '|a|b|\n|-|-|\n|', '[a](', 'https://a', '**a'],
};

const SECRETS = {
  marks: [
    ...TEXT,
    ...[
      'A_',
      'a-',
      'a.',
      '=',
      ':',
      'token',
      'token=',
      'PASSWORD="a ',
      'sk-',
      'eyJ',
      'eyJa.',
      'ghp_',
      '123456789:',
      '://a:',
    ],
    ...['Bearer ', '--password ', '-----BEGIN ', '-----BEGIN PRIVATE KEY-----\n', 'made-up-secre', '\\n', '\\u00', '@'],
  ],
  openings: ['', 'token=', 'password: "', 'https://', '-----BEGIN PRIVATE KEY-----\n', 'Authorization: '],
};

const SHELL = {
  marks: [
    ...TEXT,
    ...['a ', 'ls;', 'ls|', 'ls&&', '(', '{ ', '$(', '$((', '${', '${a:-', '$a', '`', '<(', '<<a ', '>a ', '[[ ', '! '],
    ...[
      '*',
      '*a',
      '?',
      '[',
      '[a',
      '{',
      '{a,',
      '{a,b}',
      '@(',
      '../',
      'a/',
      '**/',
      'a=b ',
      'env ',
      'cd .;',
      '-a ',
      's/a/b/;',
    ],
  ],
  openings: ['', 'cat ', 'cat "', 'rg ', 'git log ', 'find . ', "sed '", "awk '", "sh -c '", 'node -e "', 'cat <<E\n'],
};

/** As the kit does it: cut into messages, and each written as the platform wants it. */
function sending(fits: Channel['fits'], write: (content: Content) => unknown): Subject {
  const kit = { channel: { fits } as Channel, texts: channelTexts.en };
  const run = (text: string) =>
    planSendSteps(kit, { type: 'send', kind: 'answer', to: { chat: { id: '1', room: false } }, text }).map(
      (step) => step.type === 'post' && write(step.content),
    );
  return { ...MARKDOWN, run };
}

const PRINTED = {
  marks: [
    ...TEXT,
    '{',
    '}',
    '[',
    ']',
    '[ ',
    '{"a":',
    '{"a":"b"}\n',
    '{\n',
    '[1],',
    '\r\n',
    '\u001b',
    '\u001b[',
    '\u001b[1;',
    '\u001b[0m',
  ],
  openings: ['', '{"a":"', '[', '\u001b['],
};

const inPieces = (text: string) => text.match(/.{1,16}/gs) ?? [];

const readPrinted = (text: string) =>
  (['text', 'jsonl', 'json'] as const).map((output) => {
    const reader = createReader({ output, read: [{ when: {}, text: 'a', chunk: '*.*' }] });
    return [inPieces(text).map(reader.push), reader.end()];
  });

const scrubber = createScrubber(['made-up-secret']);

function scrubInPieces(text: string) {
  const stream = scrubber.stream();
  return inPieces(text).map(stream.push).join('') + stream.end();
}

/** Lines are wrapped only for a terminal. */
function drawInTerminal(text: string) {
  const { isTTY, hasColors } = process.stdout;
  Object.assign(process.stdout, { isTTY: true, hasColors: () => true });
  try {
    return renderMessage(parse(text));
  } finally {
    Object.assign(process.stdout, { isTTY, hasColors });
  }
}

export const subjectsIn = (workspace: string): Record<string, Subject> => ({
  'The scrubber': { ...SECRETS, run: scrubber.scrub },
  'The scrubber on a stream': { ...SECRETS, run: scrubInPieces },
  'Parsing markdown': { ...MARKDOWN, run: parse },
  'An answer for Telegram': sending(telegram.fitsInOneMessage, ({ blocks }) => telegram.richMessage(blocks)),
  'A plain answer for Telegram': sending(
    ({ blocks }) => telegram.fitsInOneMessage({ kind: 'answer', blocks, plain: true }),
    ({ blocks }) => plainMessage(blocks),
  ),
  'An answer for Discord': sending(discord.fitsInOneMessage, ({ blocks }) => discord.toDiscordMarkdown(blocks)),
  'An answer for Slack': sending(slack.fitsInOneMessage, (content) => slack.blocksOf(content, { hasLinks: true })),
  'An answer for WhatsApp': sending(
    (content) => whatsapp.format(content).length <= whatsapp.MAX_TEXT_CHARS,
    whatsapp.format,
  ),
  'An answer for Signal': sending(signal.fits, signal.format),
  'An answer for the terminal': { ...MARKDOWN, run: drawInTerminal },
  'Keeping text as text': {
    marks: [...MARKDOWN.marks, '\u001b', '\u001b[', '\u001b]', '\u200d'],
    openings: ['', 'a'],
    run: (text) => [literal, code, fence, escapeControls, makeVisible].map((write) => write(text)),
  },
  "Reading a CLI agent's output": { ...PRINTED, run: readPrinted },
  'Assessing a command': {
    ...SHELL,
    run: (command) => assess({ kind: 'execute', rawInput: { command } }, { workspace, language: 'en' }),
  },
});
