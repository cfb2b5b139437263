import { sep } from 'node:path';
import { sha256 } from '../../../../shared/base/ids.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import { toLongText } from '../../../../shared/wire/spool.ts';
import type { AgentToolCall } from '../../agents/agent.ts';
import type { AgentSpec } from '../../agents/spec.ts';
import { assess, commandOf } from '../../assess/index.ts';
import { sanitizeLine } from '../../base/sanitize.ts';
import { makeVisible } from '../../base/visible.ts';
import { buildCardBody } from './body.ts';
import { cardTexts } from './texts.ts';

interface RequestContext {
  workspace: string;
  /** The folder of the session's attachments. */
  attachmentFolder: string;
  /** Whether the call only drafts a plan. */
  planning?: boolean;
  /** The agent's settings file, if one of its rules says that the call needs approval. */
  restrictedBy?: string;
  /** How the agent was started. `spec.sandbox` is set if its commands are confined. */
  spec?: AgentSpec;
  /** When the turn began, in milliseconds since 1970. */
  turnStartedAt?: number;
}

function assessCallRisk(
  { workspace, attachmentFolder, planning, restrictedBy }: RequestContext,
  call: AgentToolCall,
  { config: { language }, home, scrubber }: Service,
): ReturnType<typeof assess> {
  if (restrictedBy) return { risk: 'dangerous', reason: cardTexts[language].restricted(restrictedBy) };
  if (planning) return { risk: 'read' };
  const { locations } = call;
  // A shell command never counts as touching only attachments, because its relative paths point into the workspace.
  const touchesOnlyAttachments =
    commandOf(call) === undefined &&
    locations?.length &&
    locations.every(({ path }) => path.startsWith(attachmentFolder + sep));
  const attachmentAssessment = touchesOnlyAttachments
    ? assess(call, { workspace: attachmentFolder, language })
    : undefined;
  if (attachmentAssessment?.risk === 'read') return attachmentAssessment;
  return assess(call, { workspace, language, home, scrub: (text) => scrubber.scrub(text) });
}

/** The card's title. It starts with the tool's name if the card has no command, diff or plan to show. */
function titleOf({ name, title, kind }: AgentToolCall, form: PermissionRequest['form']) {
  if (form === 'other' && name && title && !title.includes(name)) return `${name}: ${title}`;
  return title ?? name ?? kind ?? '';
}

/** Builds the permission request that the gateway shows for a tool call. */
export function describeRequest(service: Service, call: AgentToolCall, context: RequestContext): PermissionRequest {
  const { config, home, scrubber } = service;
  const texts = cardTexts[config.language];
  const { risk, reason, scopes } = assessCallRisk(context, call, service);
  // Whether the card may quote a file's current text. A high-risk call may name a secret or a file outside the
  // workspace. For such a call, quote only files that the agent could read without approval.
  const mayRead = (path: string) =>
    risk === 'read' ||
    risk === 'ordinary' ||
    assessCallRisk(context, { toolCallId: call.toolCallId, kind: 'read', locations: [{ path }] }, service).risk ===
      'read';
  const { form, body } = buildCardBody(call, { workspace: context.workspace, texts, mayRead });
  const scrubbedBody = scrubber.scrub(body);
  const visibleReason = reason && makeVisible(reason);
  return {
    call: call.toolCallId.slice(0, 256),
    digest: sha256(JSON.stringify(call)),
    form,
    title: sanitizeLine(scrubber, titleOf(call, form)),
    body: toLongText(home, makeVisible(scrubbedBody)),
    ...(scrubbedBody === body
      ? { risk, reason: visibleReason, scopes }
      : { risk: 'dangerous', reason: [visibleReason, texts.partlyHidden].filter(Boolean).join(' ') }),
  };
}
