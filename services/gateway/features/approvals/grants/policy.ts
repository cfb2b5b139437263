// The policy that allows or refuses a permission request, or asks a person. No other code allows a request without a
// tap. Its functions are pure: they read no clock, config or database.

import { isInFolder } from '../../../../../shared/base/paths.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { hasExpired, isLasting } from '../../../../../shared/schema/grants.ts';
import type { PermissionRequest, Scope } from '../../../../../shared/wire/permission.ts';

/** What the policy needs to know about a run: where it came from, and which grants exist now. */
export interface PolicyContext {
  workspace: string;
  run: string;
  session: string;
  sender: string;
  /** The chats whose timed grants apply, each with the sender's id there: the run's chat, or all their direct chats. */
  ownChats: { channel: string; chat: string; sender: string }[];
  /** Whether the sender typed the task, as opposed to forwarding or scheduling it. */
  typed: boolean;
  /**
   * Whether the task has other people's words. A turn that the agent began by itself inherits this from the last task,
   * and from any guest's.
   */
  forwarded: boolean;
  inOperatorsOwnChat: boolean;
  readOnly: boolean;
  /** Whether others decide the sender's cards. No grant skips such a card. */
  isGuest: boolean;
  /** Whether `secondApproval` or `confirmOn` applies. No grant then skips a high-stakes card. */
  needsSecondTap: boolean;
  isSandboxOn: boolean;
  grants: Grant[];
  now: number;
}

/** The parts of a permission request that the policy reads. */
export type AssessedRequest = Pick<PermissionRequest, 'form' | 'risk' | 'sandbox' | 'scopes'>;

/** The policy's decision on a request. `grants` are the grants that allowed it, and are empty for a read. */
export type Verdict = { action: 'allow'; grants: Grant[] } | { action: 'refuse' } | { action: 'ask' };

export const canUseGrants = ({ forwarded, readOnly, isGuest }: PolicyContext) => !forwarded && !readOnly && !isGuest;

/** Whether the grant lets an agent act with no request, so that Caraka cannot tell what needs a second tap. */
export const hidesRequests = ({ scope }: Grant) => scope === 'bypass' || scope === 'consent';

/**
 * Whether the request is dangerous or is a command that leaves the sandbox. Where the sandbox is on, any command that is
 * not inside it has left it, as with an agent that has none. Where it is off, a timed grant may have brought it, but that
 * takes only one tap and so excuses nothing.
 */
function isDangerousOrLeaves({ form, risk, sandbox }: AssessedRequest, isSandboxOn: boolean) {
  if (isSandboxOn && sandbox === 'inside') return false;
  return risk === 'dangerous' || sandbox === 'leaves' || (isSandboxOn && form === 'command');
}

/** Whether allowing the request would open the sandbox: to a host, or for a tool that it does not confine. */
const opensSandbox = ({ form, sandbox }: AssessedRequest, isSandboxOn: boolean) =>
  sandbox !== 'inside' && (form === 'host' || (isSandboxOn && form === 'other'));

/** Whether the request's card needs both taps under `secondApproval` and `confirmOn`. */
export const isHighStakes = (request: AssessedRequest, isSandboxOn: boolean) =>
  isDangerousOrLeaves(request, isSandboxOn) || opensSandbox(request, isSandboxOn);

function isMeantForRun(grant: Grant, policyContext: PolicyContext) {
  switch (grant.term) {
    case 'timed':
      if (!policyContext.typed) return false;
      if (!grant.channel) return policyContext.inOperatorsOwnChat;
      return policyContext.ownChats.some(
        ({ channel, chat, sender }) => grant.channel === channel && grant.chat === chat && grant.sender === sender,
      );
    case 'task':
      return grant.run === policyContext.run;
    case 'session':
      return grant.session === policyContext.session && grant.sender === policyContext.sender;
    case 'lasting':
    case 'config':
      return !grant.isSuspended;
  }
}

/** Whether the grant applies to the run. Expiry is not checked here. */
export const mayRunUse = (grant: Grant, policyContext: PolicyContext) =>
  canUseGrants(policyContext) &&
  !(policyContext.needsSecondTap && hidesRequests(grant)) &&
  grant.workspace === policyContext.workspace &&
  isMeantForRun(grant, policyContext);

/** The grants that the run may use now. */
export const usableGrants = (policyContext: PolicyContext) =>
  policyContext.grants.filter((grant) => mayRunUse(grant, policyContext) && !hasExpired(grant, policyContext.now));

export function coversScope(grant: Grant, { kind, value, mayLast }: Scope) {
  if (grant.scope !== kind || (isLasting(grant) && !mayLast)) return false;
  return kind === 'folder' ? isInFolder(value, grant.value) : value === grant.value;
}

/** Whether the request leaves the sandbox or reaches a host. A blanket grant such as /yolo does not cover that. */
const needsNamedGrant = ({ form, sandbox, scopes = [] }: AssessedRequest) =>
  sandbox === 'leaves' || form === 'host' || scopes.some(({ kind }) => kind === 'host');

/** Finds a blanket grant that allows the request, such as /yolo, as opposed to a grant for one command or host. */
function findBroadGrant(request: AssessedRequest, grants: Grant[]) {
  if (request.sandbox === 'inside') {
    const grant = grants.find(({ scope }) => scope === 'sandbox') ?? grants.find(({ term }) => term === 'timed');
    if (grant) return grant;
  }
  if (request.risk !== 'ordinary' || needsNamedGrant(request)) return undefined;
  return grants.find(({ scope }) => scope === 'ordinary' || scope === 'bypass');
}

/** Finds a grant for each command, host or other scope that the request needs. Returns undefined if any is missing. */
function findNamedGrants({ risk, scopes }: AssessedRequest, grants: Grant[]) {
  if (risk === 'dangerous' || !scopes?.length) return undefined;
  const grantOfEachScope = scopes.map((scope) => grants.find((grant) => coversScope(grant, scope)));
  return grantOfEachScope.every((grant) => grant !== undefined) ? grantOfEachScope : undefined;
}

/** Whether the request needs two taps, which no grant can replace. */
export const needsBothTaps = (request: AssessedRequest, { needsSecondTap, isSandboxOn }: PolicyContext) =>
  needsSecondTap && isDangerousOrLeaves(request, isSandboxOn);

export function judge(request: AssessedRequest, policyContext: PolicyContext): Verdict {
  if (request.risk === 'read' && !needsNamedGrant(request)) return { action: 'allow', grants: [] };
  if (policyContext.readOnly) return { action: 'refuse' };
  if (request.form === 'plan' || needsBothTaps(request, policyContext)) return { action: 'ask' };
  const grants = usableGrants(policyContext);
  // Only a grant that names the host or the tool, and so was made with both taps, can open the sandbox without them.
  const isGuarded = policyContext.needsSecondTap && opensSandbox(request, policyContext.isSandboxOn);
  const broadGrant = isGuarded ? undefined : findBroadGrant(request, grants);
  const coveringGrants = broadGrant ? [broadGrant] : findNamedGrants(request, grants);
  return coveringGrants ? { action: 'allow', grants: coveringGrants } : { action: 'ask' };
}
