// Handles the requests that an ACP agent sends to the user: for permission, and for answers to questions.
import type {
  CreateElicitationRequest,
  CreateElicitationResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { SessionListener } from '../agent.ts';
import { readForm } from './form.ts';
import type { AcpSession } from './session.ts';
import { acpTexts } from './texts.ts';

export async function requestPermission(
  { config }: Service,
  session: AcpSession | undefined,
  { toolCall, options }: RequestPermissionRequest,
  signal: AbortSignal,
): Promise<RequestPermissionResponse> {
  // Never pick `allow_always` or `reject_always`. The agent would store a permanent rule that Caraka cannot expire.
  const responseWithOption = (kind: 'allow_once' | 'reject_once'): RequestPermissionResponse => {
    const optionId = options.find((option) => option.kind === kind)?.optionId;
    return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
  };
  const turn = session?.listener?.currentOrNew();
  if (!options.some(({ kind }) => kind === 'allow_once')) {
    turn?.warn(acpTexts[config.language].onlyAlways);
    return responseWithOption('reject_once');
  }
  const decision = session && turn ? await session.permit(turn, toolCall, signal) : 'cancel';
  if (decision === 'cancel') return { outcome: { outcome: 'cancelled' } };
  return responseWithOption(decision === 'allow' ? 'allow_once' : 'reject_once');
}

export async function askQuestions(
  listener: SessionListener | undefined,
  request: CreateElicitationRequest,
  signal: AbortSignal,
): Promise<CreateElicitationResponse> {
  const form = readForm(request);
  if (!form) return { action: 'decline' };
  const answers = await listener?.currentOrNew()?.ask(form.questions, signal);
  return answers ? { action: 'accept', content: form.fill(answers) } : { action: 'cancel' };
}
