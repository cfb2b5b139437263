// The policy that allows or refuses a permission request, or asks a person. No other code allows a request without a
// tap. Its functions are pure: they read no clock, config or database.

import { isInFolder } from '../../../../../shared/base/paths.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { hasExpired, isLasting } from '../../../../../shared/schema/grants.ts';
import type { PermissionRequest, Scope } from '../../../../../shared/wire/permission.ts';

/** What the policy needs to know about a run: where it came from, and which grants exist now. */
export interface Situation {
  workspace: string;
  run: string;
  session: string;
  channel: string;
  chat: string;
  sender: string;
  /** Whether the sender typed the task, as opposed to forwarding or scheduling it. */
  typed: boolean;
  /** Whether the task has forwarded text. A turn that the agent began by itself counts as the session's last task. */
  forwarded: boolean;
  inOperatorsOwnChat: boolean;
  readOnly: boolean;
  grants: Grant[];
  now: number;
}

/** The parts of a permission request that the policy reads. */
export type AssessedRequest = Pick<PermissionRequest, 'form' | 'risk' | 'sandbox' | 'scopes'>;

/** `grants` are those that let the request through. A read needs none. */
export type Verdict = { action: 'allow'; grants: Grant[] } | { action: 'refuse' } | { action: 'ask' };

export const canUseGrants = ({ forwarded, readOnly }: Situation) => !forwarded && !readOnly;

function isMeantForRun(grant: Grant, situation: Situation) {
  switch (grant.term) {
    case 'timed':
      if (!situation.typed) return false;
      if (!grant.channel) return situation.inOperatorsOwnChat;
      return grant.channel === situation.channel && grant.chat === situation.chat && grant.sender === situation.sender;
    case 'task':
      return grant.run === situation.run;
    case 'session':
      return grant.session === situation.session && grant.sender === situation.sender;
    case 'lasting':
    case 'config':
      return !grant.isSuspended;
  }
}

/** Whether the run may use the grant, for as long as the grant lasts. */
export const mayRunUse = (grant: Grant, situation: Situation) =>
  canUseGrants(situation) && grant.workspace === situation.workspace && isMeantForRun(grant, situation);

/** The grants that the run may use now. */
export const usableGrants = (situation: Situation) =>
  situation.grants.filter((grant) => mayRunUse(grant, situation) && !hasExpired(grant, situation.now));

export function coversScope(grant: Grant, { kind, value, mayLast }: Scope) {
  if (grant.scope !== kind || (isLasting(grant) && !mayLast)) return false;
  return kind === 'folder' ? isInFolder(value, grant.value) : value === grant.value;
}

/** Whether the request leaves the sandbox or reaches a host. Only a grant that names its scopes can cover it. */
const needsNamedGrant = ({ form, sandbox, scopes = [] }: AssessedRequest) =>
  sandbox === 'leaves' || form === 'host' || scopes.some(({ kind }) => kind === 'host');

/** Finds one grant that covers the request without naming it. */
function findBroadGrant(request: AssessedRequest, grants: Grant[]) {
  if (request.sandbox === 'inside') {
    const grant = grants.find(({ scope }) => scope === 'sandbox') ?? grants.find(({ term }) => term === 'timed');
    if (grant) return grant;
  }
  if (request.risk !== 'ordinary' || needsNamedGrant(request)) return undefined;
  return grants.find(({ scope }) => scope === 'ordinary' || scope === 'bypass');
}

/** Finds a grant for each of the request's scopes. Returns undefined if any scope has none. */
function findNamedGrants({ risk, scopes }: AssessedRequest, grants: Grant[]) {
  if (risk === 'dangerous' || !scopes?.length) return undefined;
  const grantOfEachScope = scopes.map((scope) => grants.find((grant) => coversScope(grant, scope)));
  return grantOfEachScope.every((grant) => grant !== undefined) ? grantOfEachScope : undefined;
}

export function judge(request: AssessedRequest, situation: Situation): Verdict {
  if (request.risk === 'read' && !needsNamedGrant(request)) return { action: 'allow', grants: [] };
  if (situation.readOnly) return { action: 'refuse' };
  if (request.form === 'plan') return { action: 'ask' };
  const grants = usableGrants(situation);
  const broadGrant = findBroadGrant(request, grants);
  const coveringGrants = broadGrant ? [broadGrant] : findNamedGrants(request, grants);
  return coveringGrants ? { action: 'allow', grants: coveringGrants } : { action: 'ask' };
}
