// Works out which grant a request's card can offer. Like the policy, it reads no clock, config or database.

import * as z from 'zod/v4';
import type { PermissionRequest } from '../../../../../shared/wire/permission.ts';
import { Scope } from '../../../../../shared/wire/permission.ts';
import type { Situation } from './policy.ts';
import { canUseGrants, coversScope, usableGrants } from './policy.ts';

/** A card must name all that it grants, and stay short. It offers no grant for more scopes than this. */
const MAX_SCOPES_ON_CARD = 6;

export const OfferedScope = z.object({ scope: z.enum([...Scope.shape.kind.options, 'ordinary']), value: z.string() });

export interface GrantOffer {
  /** What the grant would cover. It leaves out the scopes that other grants cover already. */
  covers: z.infer<typeof OfferedScope>[];
  /** The terms to pick from: for this task, or always in this workspace. */
  terms: ('task' | 'lasting')[];
}

/** `mayMakeLasting` is whether the card's recipient may make a lasting grant now. */
export function grantOfferFor(
  { form, risk, sandbox, scopes = [] }: PermissionRequest,
  situation: Situation,
  mayMakeLasting: boolean,
): GrantOffer | undefined {
  if (!canUseGrants(situation)) return undefined;
  if (form === 'plan') return { covers: [{ scope: 'ordinary', value: '' }], terms: ['task'] };
  // A grant made for a confined command would also let the same command leave the sandbox, which its card never showed.
  if (risk === 'dangerous' || sandbox === 'inside') return undefined;
  const grants = usableGrants(situation);
  const missingScopes = scopes.filter((scope) => !grants.some((grant) => coversScope(grant, scope)));
  const terms: GrantOffer['terms'] = [];
  // Allow on a host's card already holds for the whole session.
  if (form !== 'host') terms.push('task');
  if (mayMakeLasting && missingScopes.every(({ mayLast }) => mayLast)) terms.push('lasting');
  if (!terms.length || !missingScopes.length || missingScopes.length > MAX_SCOPES_ON_CARD) return undefined;
  return { covers: missingScopes.map(({ kind, value }) => ({ scope: kind, value })), terms };
}

/**
 * Finds an entry of `allow.commands` that the request's command starts with, but that cannot cover it. Only the
 * assessor knows which commands may be granted for good, so this cannot be checked when the config is read.
 */
export function findUselessConfigCommand({ form, body, scopes = [] }: PermissionRequest, situation: Situation) {
  if (form !== 'command') return undefined;
  return usableGrants(situation).find(
    (grant) =>
      grant.term === 'config' &&
      grant.scope === 'command' &&
      `${body.text} `.startsWith(`${grant.value} `) &&
      !scopes.some((scope) => coversScope(grant, scope)),
  )?.value;
}
