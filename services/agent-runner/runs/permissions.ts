// Gets a decision on each tool call that an agent asks to make during one turn.
import { lines, paragraphs } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { AgentToolCall, Decision } from '../agents/agent.ts';
import type { AgentSpec } from '../agents/spec.ts';
import { commandOf } from '../assess/index.ts';
import { findRestriction } from '../assess/restrictions.ts';
import { describeError } from '../base/problem.ts';
import { sanitizeLine } from '../base/sanitize.ts';
import { loadsTextSkill } from '../project/meta.ts';
import { isPlanning } from './cards/planning.ts';
import { describeRequest } from './cards/request.ts';
import { cardTexts } from './cards/texts.ts';
import { GuardedCall } from './guarded-call.ts';
import type { Requests } from './requests.ts';
import type { SessionState } from './session-state.ts';
import { runTexts } from './texts.ts';
import { mayWrite } from './tool-calls.ts';
import type { WriteGate } from './write-gate.ts';

/** The state and callbacks of a running turn that are needed to decide on its tool calls. */
export interface AskingTurn {
  service: Service;
  spec: AgentSpec;
  sessionState: SessionState;
  requests: Requests;
  writeGate: WriteGate;
  attachmentFolder: string;
  startedAt: number;
  isSandboxGranted?: boolean;
  isRunning(): boolean;
  /** Records a problem to show when the turn ends. */
  warn(problem: string): void;
}

/** Builds the permission request for a call. Resolves with undefined if a rule denies the call or it cannot be shown. */
async function buildRequest(
  turn: AskingTurn,
  call: AgentToolCall,
  signal: AbortSignal,
  guardedCall?: GuardedCall,
  askReason?: string,
) {
  const { service, spec } = turn;
  const texts = runTexts[service.config.language];
  const workspace = spec.workspace.path;
  try {
    const restriction = findRestriction(call, spec.restrictions, workspace);
    if (restriction?.effect === 'deny') {
      const callLabel = sanitizeLine(service.scrubber, commandOf(call) ?? call.title ?? call.name ?? '');
      turn.warn(texts.denied(callLabel, restriction.file));
      return undefined;
    }
    const requestContext = {
      ...(await guardedCall?.beforeCard()),
      workspace,
      attachmentFolder: turn.attachmentFolder,
      isHarmless: isPlanning(spec.preset, turn.sessionState.planDrafts, call) || loadsTextSkill(spec, call),
      askReason: lines(restriction && cardTexts[service.config.language].restricted(restriction.file), askReason),
      spec,
      turnStartedAt: turn.startedAt,
      isSandboxGranted: turn.isSandboxGranted,
    };
    return turn.isRunning() && !signal.aborted ? describeRequest(service, call, requestContext) : undefined;
  } catch (error) {
    turn.warn(paragraphs(texts.notShown, describeError(service, error)));
    return undefined;
  }
}

/** Asks permission for a tool call that writes. If it is allowed, also waits for the turn's starting checkpoint. */
async function permitWrite({ service, writeGate, warn }: AskingTurn, ask: () => Promise<Decision>) {
  const decision = writeGate.isRefused ? 'reject' : await ask();
  const finalDecision = decision === 'allow' ? await writeGate.pass() : decision;
  if (writeGate.isRefused) warn(runTexts[service.config.language].writesRefused);
  return finalDecision;
}

/** Resolves with the decision on a call, and with whether the call only reads. */
export async function decideCall(
  turn: AskingTurn,
  call: AgentToolCall,
  signal: AbortSignal,
  askReason?: string,
): Promise<{ decision: Decision; isRead: boolean }> {
  const { sandbox } = turn.spec;
  const guardedCall = sandbox && new GuardedCall(sandbox, call);
  const request = await buildRequest(turn, call, signal, guardedCall, askReason);
  if (!request) return { decision: signal.aborted ? 'cancel' : 'reject', isRead: false };
  const isRead = request.risk === 'read';
  const ask = () => turn.requests.permit(request, signal);
  const isWrite = !isRead && (request.form === 'diff' || mayWrite(call));
  const decision = await (isWrite ? permitWrite(turn, ask) : ask());
  try {
    if (decision === 'allow') await guardedCall?.beforeStart();
    return { decision, isRead };
  } catch (error) {
    turn.warn(describeError(turn.service, error));
    return { decision: 'reject', isRead };
  }
}
