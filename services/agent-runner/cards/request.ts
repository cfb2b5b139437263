import { sha256 } from '../../../shared/ids.ts';
import type { Service } from '../../../shared/service.ts';
import { toLongText } from '../../../shared/spool.ts';
import { runnerTexts } from '../../../shared/texts/runner.ts';
import type { Request } from '../../../shared/wire/runner.ts';
import type { ToolCall } from '../agents/agent.ts';
import { assess } from '../assess/index.ts';
import { tidyLine } from '../runs/tidy.ts';
import { bodyOf } from './body.ts';
import { makeVisible } from './visible.ts';

/** A tool call as a person is to see and decide it. */
export function describeRequest({ config, home, scrubber }: Service, call: ToolCall, workspace: string): Request {
  const { language } = config;
  const texts = runnerTexts[language];
  const { risk, reason, scope } = assess(call, { workspace, language });
  // A high-risk path may be a credential or lie outside, so nothing is read from it.
  const { form, body } = bodyOf(call, { workspace, texts, mayRead: risk !== 'high' });
  const shown = scrubber.scrub(body);
  const why = reason && makeVisible(scrubber.scrub(reason));
  return {
    call: call.toolCallId.slice(0, 256),
    digest: sha256(JSON.stringify(call)),
    form,
    title: tidyLine(scrubber, call.title ?? call.name ?? call.kind ?? ''),
    body: toLongText(home, makeVisible(shown)),
    ...(shown === body
      ? { risk, reason: why, scope }
      : { risk: 'high', reason: [why, texts.partlyHidden].filter(Boolean).join(' ') }),
  };
}
