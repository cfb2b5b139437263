// Handles `MEDIA:<path>` lines in an agent's answer. The file is offered on a card and sent only on a tap, so an agent
// cannot make Caraka send a file.

import * as z from 'zod/v4';
import { parse } from '../../../../shared/markdown/parse.ts';
import type { Block } from '../../../../shared/markdown/tree.ts';
import { textOf } from '../../../../shared/markdown/tree.ts';
import { code, md } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { LongText } from '../../../../shared/wire/values.ts';
import { INLINE_CHARS } from '../../../../shared/wire/values.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import type { Run } from '../../core/runs/store.ts';
import { readBlob } from '../../kernel/blobs/spool.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { fileTexts } from './texts.ts';

const MAX_OFFERED_FILES = 5;
/** A little more than the longest answer that a runner sends. */
const MAX_ANSWER_BYTES = 17 * 2 ** 20;
const MEDIA_PREFIX = 'MEDIA:';
const MEDIA_LINE = /^MEDIA:\s*["'“‘<]?(.{1,1024}?)["'”’>]?$/;

export const mediaChoice = choiceKind({
  name: 'media',
  payload: sealedAs(z.object({ workspace: z.string(), path: z.string() })),
  decide(gw, { payload, place }) {
    orderAnyRunner(gw, { type: 'export', ...payload }, { place });
    return fileTexts[gw.language].sendingFile(payload.path);
  },
});

/**
 * Returns the `MEDIA:<path>` lines with which an agent's answer asks to send a file. Lines inside code or a quotation
 * are skipped, since they are examples or someone else's words.
 */
function mediaLinesIn(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    if (block.type === 'list') return block.items.flatMap((item) => mediaLinesIn(item.blocks));
    if (block.type !== 'paragraph') return [];
    const text = textOf(block.spans.filter((span) => !span.strike));
    const isInsideInlineCode = (line: string) =>
      block.spans.some((span) => span.code && span.text.startsWith(MEDIA_PREFIX) && line.startsWith(`${span.text} `));
    return text.split('\n').filter((line) => line.startsWith(MEDIA_PREFIX) && !isInsideInlineCode(line));
  });
}

/**
 * Reads a long answer from its blob, and keeps only the code fence lines and `MEDIA:` lines. Parsing megabytes of
 * markdown would block the gateway.
 */
function readMediaAndFenceLines(gw: Gateway, blob: string) {
  const answer = readBlob(gw.home.spool, blob, 0, MAX_ANSWER_BYTES)?.bytes.toString();
  // If the blob is gone, the channel reports that when it delivers the answer.
  if (answer === undefined) return undefined;
  const relevantLines = answer.match(/^.{0,16}(?:MEDIA|```|~~~).*/gm) ?? [];
  return relevantLines.join('\n\n').slice(0, INLINE_CHARS);
}

export function mediaPathsIn(markdown: string) {
  if (!markdown.includes('MEDIA')) return [];
  const paths = mediaLinesIn(parse(markdown)).flatMap((line) => MEDIA_LINE.exec(line.trim())?.[1] ?? []);
  return [...new Set(paths)].slice(0, MAX_OFFERED_FILES);
}

export function offerMedia(gw: Gateway, run: Run, { answer, narration }: RequestOf<'run.ended'>) {
  const texts = fileTexts[gw.language];
  const markdownOf = ({ text, whole }: LongText) => (whole && readMediaAndFenceLines(gw, whole)) ?? text;
  const paths = new Set([answer, narration ?? []].flat().map(markdownOf).flatMap(mediaPathsIn));
  for (const path of [...paths].slice(0, MAX_OFFERED_FILES)) {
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

/** Shortens each line that offers a file to the file's path. The card that follows has the button. */
export function withoutMediaPrefixes(answer: LongText): LongText {
  const paths = answer.whole ? [] : mediaPathsIn(answer.text);
  if (!paths.length) return answer;
  const text = answer.text.replace(/^MEDIA:.*/gm, (line) => {
    const path = MEDIA_LINE.exec(line.trim())?.[1];
    return path && paths.includes(path) ? md`📎 ${code(path)}` : line;
  });
  return { ...answer, text };
}
