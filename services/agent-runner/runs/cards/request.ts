import { sep } from 'node:path';
import { sha256 } from '../../../../shared/base/ids.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { PermissionRequest } from '../../../../shared/wire/runner.ts';
import { toLongText } from '../../../../shared/wire/spool.ts';
import type { ToolCall } from '../../agents/agent.ts';
import { assess, commandOf } from '../../assess/index.ts';
import { tidyLine } from '../../base/sanitize.ts';
import { makeVisible } from '../../base/visible.ts';
import { bodyOf } from './body.ts';
import { cardTexts } from './texts.ts';

interface Place {
  workspace: string;
  /** The folder of the session's attachments. */
  inbox: string;
  /** The call only drafts a plan. */
  planning?: boolean;
  /** The agent's settings file whose rules want a person to see the call. */
  restrictedBy?: string;
}

function assessIn(
  { workspace, inbox, planning, restrictedBy }: Place,
  call: ToolCall,
  { config: { language }, home, scrubber }: Service,
): ReturnType<typeof assess> {
  if (restrictedBy) return { risk: 'high', reason: cardTexts[language].restricted(restrictedBy) };
  if (planning) return { risk: 'read' };
  const { locations } = call;
  // A command's relative paths would mean the workspace, so only a tool that names its files counts.
  const inInbox =
    commandOf(call) === undefined && locations?.length && locations.every(({ path }) => path.startsWith(inbox + sep));
  const asAttachment = inInbox ? assess(call, { workspace: inbox, language }) : undefined;
  if (asAttachment?.risk === 'read') return asAttachment;
  return assess(call, { workspace, language, home, scrub: (text) => scrubber.scrub(text) });
}

/** Where no command or diff says what the tool is, its name does. */
function titleOf({ name, title, kind }: ToolCall, form: PermissionRequest['form']) {
  if (form === 'other' && name && title && !title.includes(name)) return `${name}: ${title}`;
  return title ?? name ?? kind ?? '';
}

/** A tool call as a person is to see and decide it. */
export function describeRequest(service: Service, call: ToolCall, place: Place): PermissionRequest {
  const { config, home, scrubber } = service;
  const texts = cardTexts[config.language];
  const { risk, reason, scope } = assessIn(place, call, service);
  // A high-risk path may hold secrets or lie outside, so it is shown only if reading it would need no card.
  const mayRead = (path: string) =>
    risk !== 'high' ||
    assessIn(place, { toolCallId: call.toolCallId, kind: 'read', locations: [{ path }] }, service).risk === 'read';
  const { form, body } = bodyOf(call, { workspace: place.workspace, texts, mayRead });
  const shown = scrubber.scrub(body);
  const why = reason && makeVisible(reason);
  return {
    call: call.toolCallId.slice(0, 256),
    digest: sha256(JSON.stringify(call)),
    form,
    title: tidyLine(scrubber, titleOf(call, form)),
    body: toLongText(home, makeVisible(shown)),
    ...(shown === body
      ? { risk, reason: why, scope }
      : { risk: 'high', reason: [why, texts.partlyHidden].filter(Boolean).join(' ') }),
  };
}
