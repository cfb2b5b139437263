// The policy that allows or refuses a permission request, or asks a person. No other code allows a request without a
// tap. Its functions are pure: they read no clock, config or database.

import { isTrustInForce } from '../../../../shared/schema/trust.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import type { Trust } from './store.ts';

/**
 * What the approval policy needs to know about a run: where it came from, and which windows and grants are open now.
 */
export interface Situation {
  workspace: string;
  session: string;
  channel: string;
  chat: string;
  sender: string;
  /** Whether the sender typed the task, as opposed to forwarding or scheduling it. */
  typed: boolean;
  /** Whether the task has forwarded text. A turn that the agent began by itself counts as the session's last task. */
  forwarded: boolean;
  isSandboxOn: boolean;
  inOperatorsOwnChat: boolean;
  readOnly: boolean;
  trusts: Trust[];
  now: number;
}

export type Verdict = { action: 'allow'; trust?: Trust; bySandbox?: true } | { action: 'refuse' } | { action: 'ask' };

export const canBeTrusted = (situation: Situation) => situation.typed && !situation.readOnly;

function trustsCovering(situation: Situation) {
  if (!canBeTrusted(situation)) return [];
  const isForThisSender = (trust: Trust) =>
    trust.channel === null
      ? situation.inOperatorsOwnChat
      : trust.channel === situation.channel && trust.chat === situation.chat && trust.sender === situation.sender;
  return situation.trusts.filter(
    (trust) =>
      isTrustInForce(trust, situation.now) && trust.workspace === situation.workspace && isForThisSender(trust),
  );
}

export function judge(
  request: Pick<PermissionRequest, 'form' | 'risk' | 'sandbox' | 'scopes'>,
  situation: Situation,
): Verdict {
  const isInside = request.sandbox === 'inside';
  const crossesBoundary = request.sandbox === 'leaves' || request.form === 'host';
  if (isInside && situation.isSandboxOn && !situation.forwarded && !situation.readOnly)
    return { action: 'allow', bySandbox: true };
  if (request.risk === 'read' && !crossesBoundary) return { action: 'allow' };
  if (situation.readOnly) return { action: 'refuse' };
  const window = windowFor(situation);
  if (isInside && window) return { action: 'allow', trust: window };
  if (request.risk !== 'ordinary') return { action: 'ask' };
  const trust = trustsCovering(situation).find(({ scope, session }) =>
    scope === null ? !crossesBoundary : scope === scopeKeyOf(request) && session === situation.session,
  );
  return trust ? { action: 'allow', trust } : { action: 'ask' };
}

/**
 * Returns the open bypass window that covers this run, if any. In a bypass window the agent never asks for permission.
 */
export const bypassFor = (situation: Situation) => trustsCovering(situation).find((trust) => trust.bypass);

export const windowFor = (situation: Situation) => trustsCovering(situation).find((trust) => trust.scope === null);

export const scopeKeyOf = ({ scopes }: Pick<PermissionRequest, 'scopes'>) =>
  scopes?.[0] && (scopes[0].value || 'edits');
