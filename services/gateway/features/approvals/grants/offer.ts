// Works out which grant a request's card can offer. Like the policy, it reads no clock, config or database.

import * as z from 'zod/v4';
import type { PermissionRequest } from '../../../../../shared/wire/permission.ts';
import { Scope } from '../../../../../shared/wire/permission.ts';
import type { PolicyContext } from './policy.ts';
import { canUseGrants, coversScope, needsBothTaps, usableGrants } from './policy.ts';

/** A card must name all that it grants, and stay short. It offers no grant for more scopes than this. */
const MAX_SCOPES_ON_CARD = 6;

export const OfferedScope = z.object({ scope: z.enum([...Scope.shape.kind.options, 'ordinary']), value: z.string() });

export interface GrantOffer {
  /** What the offered grant would allow, leaving out anything that an existing grant already allows. */
  covers: z.infer<typeof OfferedScope>[];
  /** How long the grant may last, with a button for each: for this task, or always in this workspace. */
  terms: ('task' | 'lasting')[];
}

/**
 * Returns the grant that a permission card can offer next to Allow, if any. `mayMakeLasting` says whether the card's
 * recipient may create a lasting grant.
 */
export function grantOfferFor(
  { form, risk, sandbox, scopes = [] }: PermissionRequest,
  policyContext: PolicyContext,
  mayMakeLasting: boolean,
): GrantOffer | undefined {
  if (!canUseGrants(policyContext)) return undefined;
  if (form === 'plan') return { covers: [{ scope: 'ordinary', value: '' }], terms: ['task'] };
  // Offer no grant for a command inside the sandbox. The grant would also allow that command outside the sandbox, which
  // the card does not say.
  if (risk === 'dangerous' || sandbox === 'inside' || needsBothTaps({ form, risk, sandbox }, policyContext))
    return undefined;
  const grants = usableGrants(policyContext);
  const missingScopes = scopes.filter((scope) => !grants.some((grant) => coversScope(grant, scope)));
  const terms: GrantOffer['terms'] = [];
  // A request to reach a host needs no "for this task" button: plain Allow already lasts for the whole session.
  if (form !== 'host') terms.push('task');
  if (mayMakeLasting && missingScopes.every(({ mayLast }) => mayLast)) terms.push('lasting');
  if (!terms.length || !missingScopes.length || missingScopes.length > MAX_SCOPES_ON_CARD) return undefined;
  return { covers: missingScopes.map(({ kind, value }) => ({ scope: kind, value })), terms };
}

/**
 * Finds an entry of `allow.commands` that matches the start of the request's command and yet does not allow it, so that
 * the card can say so. Loading the config cannot catch such an entry, because only the runner knows which commands a
 * lasting grant may cover.
 */
export function findUselessConfigCommand({ form, body, scopes = [] }: PermissionRequest, policyContext: PolicyContext) {
  if (form !== 'command') return undefined;
  return usableGrants(policyContext).find(
    (grant) =>
      grant.term === 'config' &&
      grant.scope === 'command' &&
      `${body.text} `.startsWith(`${grant.value} `) &&
      !scopes.some((scope) => coversScope(grant, scope)),
  )?.value;
}
