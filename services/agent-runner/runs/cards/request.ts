import { sep } from 'node:path';
import { sha256 } from '../../../../shared/base/ids.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { PermissionRequest } from '../../../../shared/wire/runner.ts';
import { toLongText } from '../../../../shared/wire/spool.ts';
import type { AgentToolCall } from '../../agents/agent.ts';
import { assess, commandOf } from '../../assess/index.ts';
import { sanitizeLine } from '../../base/sanitize.ts';
import { makeVisible } from '../../base/visible.ts';
import { bodyOf } from './body.ts';
import { cardTexts } from './texts.ts';

interface RequestContext {
  workspace: string;
  /** The folder of the session's attachments. */
  attachmentFolder: string;
  /** Whether the call only drafts a plan. */
  planning?: boolean;
  /** The agent's settings file, if one of its rules says that the call needs approval. */
  restrictedBy?: string;
}

function assessInContext(
  { workspace, attachmentFolder, planning, restrictedBy }: RequestContext,
  call: AgentToolCall,
  { config: { language }, home, scrubber }: Service,
): ReturnType<typeof assess> {
  if (restrictedBy) return { risk: 'high', reason: cardTexts[language].restricted(restrictedBy) };
  if (planning) return { risk: 'read' };
  const { locations } = call;
  // Commands are excluded, because their relative paths refer to the workspace and not to the attachments.
  const namesOnlyAttachments =
    commandOf(call) === undefined &&
    locations?.length &&
    locations.every(({ path }) => path.startsWith(attachmentFolder + sep));
  const asAttachment = namesOnlyAttachments ? assess(call, { workspace: attachmentFolder, language }) : undefined;
  if (asAttachment?.risk === 'read') return asAttachment;
  return assess(call, { workspace, language, home, scrub: (text) => scrubber.scrub(text) });
}

/** If there is no command or diff to show, the title includes the tool's name. */
function titleOf({ name, title, kind }: AgentToolCall, form: PermissionRequest['form']) {
  if (form === 'other' && name && title && !title.includes(name)) return `${name}: ${title}`;
  return title ?? name ?? kind ?? '';
}

/** Builds the permission request that the gateway shows for a tool call. */
export function describeRequest(service: Service, call: AgentToolCall, context: RequestContext): PermissionRequest {
  const { config, home, scrubber } = service;
  const texts = cardTexts[config.language];
  const { risk, reason, scope } = assessInContext(context, call, service);
  // A high-risk call may name a secret or outside file, so its text is shown only if reading it would need no card.
  const mayRead = (path: string) =>
    risk !== 'high' ||
    assessInContext(context, { toolCallId: call.toolCallId, kind: 'read', locations: [{ path }] }, service).risk ===
      'read';
  const { form, body } = bodyOf(call, { workspace: context.workspace, texts, mayRead });
  const shown = scrubber.scrub(body);
  const why = reason && makeVisible(reason);
  return {
    call: call.toolCallId.slice(0, 256),
    digest: sha256(JSON.stringify(call)),
    form,
    title: sanitizeLine(scrubber, titleOf(call, form)),
    body: toLongText(home, makeVisible(shown)),
    ...(shown === body
      ? { risk, reason: why, scope }
      : { risk: 'high', reason: [why, texts.partlyHidden].filter(Boolean).join(' ') }),
  };
}
