import { createHash } from 'node:crypto';
import { sep } from 'node:path';
import { withReadableToolNames } from '../../../../shared/base/tool-names.ts';
import { lines } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import { toLongText, type WithBytes } from '../../../../shared/wire/values.ts';
import type { AgentToolCall } from '../../agents/agent.ts';
import type { AgentSpec } from '../../agents/spec.ts';
import { fieldsOf } from '../../assess/call.ts';
import { assess, commandOf } from '../../assess/index.ts';
import { freeCopiesOf } from '../../base/garbage.ts';
import { jsonLinePieces } from '../../base/large-json.ts';
import { sanitizeLine } from '../../base/sanitize.ts';
import { makeVisible } from '../../base/visible.ts';
import { agentReasonOf, buildCardBody } from './body.ts';
import { normalizeHost } from './sandboxed/host.ts';
import { rateSandboxedCall, type TurnState } from './sandboxed/index.ts';
import type { Rating } from './sandboxed/rating.ts';
import { cardTexts } from './texts.ts';

interface RequestContext extends TurnState {
  workspace: string;
  /** The folder of the session's attachments. */
  attachmentFolder: string;
  /** Whether the call only drafts a plan, or loads a text-only skill. */
  isHarmless?: boolean;
  /** Why only a person can allow the call, if a rule in the agent's settings or a hook says so. */
  askReason?: string;
  /** How the agent was started. `spec.sandbox` is set if its commands are confined. */
  spec?: AgentSpec;
  /** When the turn began, in milliseconds since 1970. */
  turnStartedAt?: number;
}

function assessCallRisk(
  { workspace, attachmentFolder }: RequestContext,
  call: AgentToolCall,
  { config: { language }, home, scrubber }: Service,
): ReturnType<typeof assess> {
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

/** Removes the input field that asks to leave the sandbox, since the card's reason already says so in words. */
function withoutLeaveField({ spec }: RequestContext, call: AgentToolCall): AgentToolCall {
  if (spec?.sandbox?.placeOf(call) !== 'leaves') return call;
  const { [spec.sandbox.leaveField]: _, ...rawInput } = fieldsOf(call.rawInput);
  return { ...call, rawInput };
}

function rateCall(context: RequestContext, call: AgentToolCall, service: Service): Rating {
  const { isHarmless, askReason, spec, turnStartedAt = Date.now() } = context;
  const assessCall = (): Rating =>
    isHarmless ? { risk: 'read' } : assessCallRisk(context, withoutLeaveField(context, call), service);
  const rating = spec?.sandbox
    ? rateSandboxedCall(service, call, { ...context, sandbox: spec.sandbox, turnStartedAt, assess: assessCall })
    : assessCall();
  if (!askReason) return rating;
  return {
    risk: 'dangerous',
    reason: lines(askReason, rating.reason),
    sandbox: rating.sandbox === 'leaves' ? 'leaves' : undefined,
  };
}

/** The card's title. It starts with the tool's name if the card has no command, diff or plan to show. */
function titleOf({ name, title, kind }: AgentToolCall, form: PermissionRequest['form']) {
  if (form !== 'other') return title ?? name ?? kind ?? '';
  return withReadableToolNames(
    name && title && !title.includes(name) ? `${name}: ${title}` : (title ?? name ?? kind ?? ''),
  );
}

/** Builds the card's body and says what form it has, such as a command or a host. Secrets are not yet scrubbed. */
function bodyOf(service: Service, call: AgentToolCall, context: RequestContext, { risk }: Rating) {
  const place = context.spec?.sandbox?.placeOf(call);
  if (typeof place === 'object') return { form: 'host' as const, body: place.host };
  // An unknown or dangerous call may name a secret or a file outside the workspace. So its card quotes a file's current
  // text only if the agent could read that file without approval.
  const isReadableWithoutApproval = (path: string) =>
    !context.askReason &&
    assessCallRisk(context, { toolCallId: call.toolCallId, kind: 'read', locations: [{ path }] }, service).risk ===
      'read';
  const mayRead = (path: string) => risk === 'read' || risk === 'ordinary' || isReadableWithoutApproval(path);
  const texts = cardTexts[service.config.language];
  return buildCardBody(withoutLeaveField(context, call), { workspace: context.workspace, texts, mayRead });
}

function digestOf(call: AgentToolCall) {
  const hash = createHash('sha256');
  for (const piece of jsonLinePieces(call)) hash.update(piece);
  return hash.digest('hex');
}

/** Builds the permission request that the gateway shows for a tool call. */
export function describeRequest(
  service: Service,
  call: AgentToolCall,
  context: RequestContext,
): WithBytes<PermissionRequest> {
  const { config, scrubber } = service;
  const rating = rateCall(context, call, service);
  const { form, body } = bodyOf(service, call, context, rating);
  freeCopiesOf(body.length);
  const scrubbedBody = scrubber.scrub(body);
  const shownBody = form === 'host' ? (normalizeHost(scrubbedBody) ?? scrubbedBody) : scrubbedBody;
  const reason = rating.reason && makeVisible(form === 'other' ? withReadableToolNames(rating.reason) : rating.reason);
  const agentReason = form === 'other' ? undefined : agentReasonOf(call);
  const request = {
    ...rating,
    call: call.toolCallId.slice(0, 256),
    digest: digestOf(call),
    form,
    title: sanitizeLine(scrubber, form === 'host' ? shownBody : titleOf(call, form)),
    body: toLongText(makeVisible(shownBody)),
    reason,
    agentReason: agentReason && sanitizeLine(scrubber, agentReason),
  };
  if (scrubbedBody === body) return request;
  // A request for a host loses its original reason. That reason quotes the host in lower case, where the scrubber would
  // not recognise a secret.
  const reasonWhenScrubbed = lines(form !== 'host' && reason, cardTexts[config.language].partlyHidden);
  return { ...request, risk: 'dangerous', reason: reasonWhenScrubbed, scopes: undefined };
}
