// A line `MEDIA:<path>` in an answer only offers the file. An agent cannot make Caraka send one.
import { readFileSync } from 'node:fs';
import { parse } from '../../../shared/markdown/parse.ts';
import { type Block, textOf } from '../../../shared/markdown/tree.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import { INLINE_CHARS, type LongText } from '../../../shared/wire/values.ts';
import { type ChoiceKind, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { orderJob } from '../outbox/outbox.ts';
import { placeFor } from '../sessions/sessions.ts';
import type { Run } from './runs.ts';

const MOST_OFFERS = 5;
const LABEL = 'MEDIA:';
const OFFER = /^MEDIA:\s*["'“‘<]?(.{1,1024}?)["'”’>]?$/;

export const mediaChoice: ChoiceKind<{ workspace: string; path: string }> = {
  name: 'media',
  decide(gw, { payload, place }) {
    orderJob(gw, { type: 'export', ...payload }, { place });
    return runTexts[gw.language].sendingFile(payload.path);
  },
};

/** The lines that an answer says itself. Code is an example, and a quotation is someone else's. */
function ownLines(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    if (block.type === 'list') return block.items.flatMap((item) => ownLines(item.blocks));
    if (block.type !== 'paragraph') return [];
    const text = textOf(block.spans.filter((span) => !span.strike));
    const isExample = (line: string) =>
      block.spans.some((span) => span.code && span.text.startsWith(LABEL) && line.startsWith(`${span.text} `));
    return text.split('\n').filter((line) => line.startsWith(LABEL) && !isExample(line));
  });
}

/** Parsing megabytes would hold up the gateway, so a long answer is cut down to its fences and its offers. */
function outlineOf(path: string) {
  try {
    const lines = readFileSync(path, 'utf8').match(/^.{0,16}(?:MEDIA|```|~~~).*/gm) ?? [];
    return lines.join('\n\n').slice(0, INLINE_CHARS);
  } catch {
    // Delivering the answer reports a file that is gone.
    return undefined;
  }
}

export function mediaPathsIn({ text, whole }: LongText) {
  const markdown = (whole && outlineOf(whole)) ?? text;
  if (!markdown.includes('MEDIA')) return [];
  const paths = ownLines(parse(markdown)).flatMap((line) => OFFER.exec(line.trim())?.[1] ?? []);
  return [...new Set(paths)].slice(0, MOST_OFFERS);
}

export function offerMedia(gw: Gateway, run: Run, text: string, whole?: string) {
  const texts = runTexts[gw.language];
  for (const path of mediaPathsIn({ text, whole })) {
    offer(gw, mediaChoice, {
      place: placeFor(gw, run),
      principal: run.sender,
      text: texts.offersFile(path),
      options: [{ value: 'send', label: texts.sendButton }],
      payload: { workspace: run.workspace, path },
      quiet: true,
    });
  }
}
