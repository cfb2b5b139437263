// /lock and `caraka lock`. A lock ends timed grants and those for a task or a session, and suspends the lasting ones
// until the operator resumes them.

import { CARD_MARK } from '../../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../../shared/markdown/write.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { isLasting, LOCK_AT_START_SETTING } from '../../../../../shared/schema/grants.ts';
import type { RequestOf } from '../../../../../shared/wire/messages.ts';
import { choiceKind, NoPayload } from '../../../core/choices/kind.ts';
import { cardLifetimeMs, offer, offerInReply } from '../../../core/choices/offer.ts';
import type { Command } from '../../../core/conversations/command.ts';
import { authorOf, type Incoming } from '../../../core/conversations/incoming.ts';
import type { Asker } from '../../../core/people/access.ts';
import { askerAt, findPerson, isPermitted, mayControlOthersWork } from '../../../core/people/access.ts';
import { needsSecondTap } from '../../../core/people/second-tap.ts';
import { deleteLock, insertLock, isLocked } from '../../../core/workspaces/store.ts';
import { findWorkspace, mayUse, slugsOf, workspacesOf } from '../../../core/workspaces/workspaces.ts';
import { audit } from '../../../kernel/audit/audit.ts';
import type { Gateway } from '../../../kernel/context.ts';
import type { Place } from '../../../kernel/outbox/place.ts';
import { SealedText } from '../../../kernel/store/sealed.ts';
import { readSetting, writeSetting } from '../../../kernel/store/store.ts';
import { endIdleAgentsRunningCode, revokeHeldGrants } from './held.ts';
import { belongsToChat, endGrants, scheduleReviewsIn } from './lifecycle.ts';
import { allGrants } from './store.ts';
import { grantTexts } from './texts.ts';
import { refuseUnknownWorkspace } from './timed.ts';

declare module '../../../kernel/context.ts' {
  interface Module {
    /** Someone has sent /lock, or without `by` run `caraka lock`. Returns a sentence on what the module has ended. */
    onLocked?(gw: Gateway, by?: Incoming): string | undefined;
  }
}

const announceLock = (gw: Gateway, by?: Incoming) =>
  paragraphs(...gw.modules.map((module) => module.onLocked?.(gw, by)));

function suspendGrants(gw: Gateway, lastingGrants: Grant[], actor: string) {
  for (const workspace of new Set(lastingGrants.map((grant) => grant.workspace))) {
    if (isLocked(gw, workspace)) continue;
    insertLock(gw, workspace);
    audit(gw, 'trust.suspended', { actor }, { workspace });
  }
  const grantIdsWithScope = (scopeKind: Grant['scope']) =>
    lastingGrants.filter(({ scope }) => scope === scopeKind).map(({ id }) => id);
  // Revoking a host or a hook stops the turn, which could otherwise go on using it. Revoking a folder need not:
  // the folder can only be read, and the turn's later commands get cards.
  revokeHeldGrants(gw, [...grantIdsWithScope('host'), ...grantIdsWithScope('code')], { stopsTurn: true });
  endIdleAgentsRunningCode(gw, lastingGrants);
  revokeHeldGrants(gw, grantIdsWithScope('folder'), { stopsTurn: false });
}

/** Ends or suspends each of these grants, and returns how many of each. */
function endOrSuspendGrants(gw: Gateway, grants: Grant[], actor: string) {
  const lastingGrants = grants.filter(isLasting);
  const otherGrants = grants.filter((grant) => !isLasting(grant));
  endGrants(gw, otherGrants, 'locked', actor);
  suspendGrants(gw, lastingGrants, actor);
  return { ended: otherGrants.length, suspended: lastingGrants.length };
}

/** The slugs of the locked workspaces that the asker may use in the chat. */
export const lockedWorkspacesOf = (gw: Gateway, asker: Asker) =>
  slugsOf(workspacesOf(gw, asker)).filter((slug) => isLocked(gw, slug));

function unlock(gw: Gateway, workspace: string, actor: string) {
  if (!isLocked(gw, workspace)) return;
  deleteLock(gw, workspace);
  audit(gw, 'trust.resumed', { actor }, { workspace });
  scheduleReviewsIn(gw, workspace);
}

/** The card that resumes one workspace's grants where that takes two taps, as making them did. */
export const resumeWorkspaceChoice = choiceKind({
  name: 'unlock.workspace',
  payload: SealedText,
  needs: 'operate',
  workspaceOf: (workspace) => workspace,
  isHighStakes: (_workspace, value) => value === 'resume',
  decide(gw, { payload: workspace }, { actor, value }) {
    const texts = grantTexts[gw.language];
    if (value !== 'resume') return texts.lockedIn([workspace]);
    unlock(gw, workspace, actor);
    return texts.resumed([workspace]);
  },
});

/**
 * Puts the lasting grants of the chat's workspaces back in force, and returns the text that says so. A workspace in which
 * that takes two taps gets a card of its own instead.
 */
export function resumeGrants(gw: Gateway, place: Place, operator: string, actor: string) {
  const texts = grantTexts[gw.language];
  const lockedSlugs = lockedWorkspacesOf(gw, askerAt(place, operator));
  const guardedSlugs = lockedSlugs.filter((slug) => needsSecondTap(gw, findPerson(gw, place.channel, operator), slug));
  const resumedSlugs = lockedSlugs.filter((slug) => !guardedSlugs.includes(slug));
  for (const workspace of resumedSlugs) unlock(gw, workspace, actor);
  for (const workspace of guardedSlugs)
    offer(gw, resumeWorkspaceChoice, {
      place,
      principal: operator,
      text: `${CARD_MARK} ${texts.askToResume(workspace)}`,
      options: [
        { value: 'resume', label: texts.resumeButton, style: 'good' },
        { value: 'cancel', label: texts.cancelButton, style: 'danger' },
      ],
      payload: workspace,
      openFor: cardLifetimeMs(gw),
      quiet: true,
    });
  return resumedSlugs.length || !guardedSlugs.length ? texts.resumed(resumedSlugs) : texts.resumeTakesTwoTaps;
}

export const resumeGrantsChoice = choiceKind({
  name: 'unlock',
  payload: NoPayload,
  needs: 'operate',
  decide: (gw, { place, principal }, { actor }) => resumeGrants(gw, place, principal, actor),
});

/** Whether the grant lets through work from this chat, in a workspace that the asker may use there. */
export const appliesInChat = (gw: Gateway, grant: Grant, asker: Asker) =>
  mayUse(gw, asker, grant.workspace) && (isLasting(grant) || belongsToChat(gw, grant, asker));

export const lockCommand: Command = {
  name: 'lock',
  about: {
    en: 'Make the agent ask again before every change',
    id: 'Buat agen kembali bertanya sebelum setiap perubahan',
  },
  neverWaits: true,
  run(gw, message) {
    const texts = grantTexts[gw.language];
    const alsoEnded = announceLock(gw, message);
    if (!mayControlOthersWork(gw, message)) return paragraphs(texts.noGrantsForRole, alsoEnded);
    // Locking is always safe, so a member may lock what applies in their chat, and an operator locks every chat.
    const grants = allGrants(gw).filter(
      (grant) => isPermitted(gw, message, 'operate', grant.workspace) || appliesInChat(gw, grant, message),
    );
    const text = paragraphs(texts.locked(endOrSuspendGrants(gw, grants, authorOf(message))), alsoEnded);
    if (!isPermitted(gw, message, 'operate') || !lockedWorkspacesOf(gw, message).length) return text;
    return offerInReply(gw, resumeGrantsChoice, message, {
      text,
      summary: text,
      options: [{ value: 'resume', label: texts.resumeButton }],
      payload: null,
      openFor: cardLifetimeMs(gw),
      quiet: true,
    });
  },
};

export function lockFromTerminal(gw: Gateway, { workspace: slug }: RequestOf<'lock'>) {
  const targetSlug = findWorkspace(gw, slug)?.slug;
  if (slug && !targetSlug) return refuseUnknownWorkspace(gw, slug);
  const grants = allGrants(gw).filter(({ workspace }) => !targetSlug || workspace === targetSlug);
  const text = grantTexts[gw.language].locked(endOrSuspendGrants(gw, grants, 'terminal'));
  return { text: paragraphs(text, announceLock(gw)) };
}

/**
 * Suspends all lasting grants after a backup was restored, if the restore asked for it. The backup may contain grants
 * that had been ended or locked since it was made.
 */
export function lockAfterBackupRestore(gw: Gateway) {
  if (readSetting(gw, LOCK_AT_START_SETTING) !== 'true') return;
  writeSetting(gw, LOCK_AT_START_SETTING, 'false');
  suspendGrants(gw, allGrants(gw).filter(isLasting), 'caraka');
}
