// Handles an agent's permission request: receives it from the runner, gets a decision, and sends the decision back.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { sha256 } from '../../../../shared/base/ids.ts';
import { paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { AuditDetail } from '../../../../shared/schema/events.ts';
import type { Grant } from '../../../../shared/schema/grants.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { PermissionRequest } from '../../../../shared/wire/permission.ts';
import type { Choice, Decision } from '../../core/choices/kind.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { canBeDecided } from '../../core/choices/voters.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { askerAt, isPermitted, isSamePerson } from '../../core/people/access.ts';
import { findLiveRun, isAsk, subjectOf } from '../../core/runs/lookup.ts';
import { steer } from '../../core/runs/steer.ts';
import type { Run } from '../../core/runs/store.ts';
import { addAutoAllowed } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { isLocked } from '../../core/workspaces/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOfRunner } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { describeCoverage, drawCard, isLongCard, nameOfRequest } from './card.ts';
import { grantFromCard } from './grants/lifecycle.ts';
import { findUselessConfigCommand, grantOfferFor, OfferedScope } from './grants/offer.ts';
import type { AssessedRequest } from './grants/policy.ts';
import { isHighStakes, judge } from './grants/policy.ts';
import { isRunReadOnly, policyContextOf } from './grants/policy-context.ts';
import { holdGrants } from './grants/store.ts';
import { queueRequest, saveGrantedEdit } from './store.ts';
import { approvalTexts } from './texts.ts';
import { askSender, mustQueueRequest, pauseOnExpiry } from './waiting.ts';

/** The parts of a permission request that are stored with its card. Release 1.0.0 stored only the first three. */
const OpenRequest = z.object({
  id: z.string(),
  digest: z.string(),
  name: z.string(),
  assessed: PermissionRequest.pick({ form: true, risk: true, sandbox: true, scopes: true }).optional(),
  /** What the card's grant buttons cover. */
  covers: z.array(OfferedScope).optional(),
  /** Whether the workspace's sandbox was on when the request came. */
  isSandboxOn: z.boolean().optional(),
});
type OpenRequest = z.infer<typeof OpenRequest>;

const toOpenRequest = (id: string, request: PermissionRequest) => ({
  id,
  digest: request.digest,
  name: nameOfRequest(request, 200),
});

type DecisionGrounds = Omit<AuditDetail<'request.allowed'>, 'request' | 'digest' | 'name'>;

/**
 * Audits the decision and sends it to the agent. Both happen in one transaction, so an agent never gets a decision that
 * the audit log lacks.
 */
function sendDecisionToAgent(
  gw: Gateway,
  run: Run,
  { id, digest, name }: OpenRequest,
  decision: 'allow' | 'reject',
  grounds: DecisionGrounds,
) {
  const event = decision === 'allow' ? 'request.allowed' : 'request.rejected';
  audit(gw, event, subjectOf(run), { request: id, digest, name, ...grounds });
  orderRunner(gw, { type: 'decide', id, digest, decision }, { machine: run.machine, run: run.id, memo: grounds.trust });
}

function rejectWithNote(gw: Gateway, choice: Choice<OpenRequest>, note?: string, actor?: string) {
  const run = findLiveRun(gw, choice.run);
  if (!run) return;
  // Send the user's note before the rejection, so that the agent already knows the reason when it is rejected.
  if (note) steer(gw, run, `I rejected your request (${choice.payload.name}). My note: ${note}`, actor);
  sendDecisionToAgent(gw, run, choice.payload, 'reject', { by: 'card', choice: choice.card });
}

const isByOwner = (gw: Gateway, { channel, principal }: Choice, { by, place }: Decision) =>
  isSamePerson(gw, { channel: place.channel, id: by.id }, { channel, id: principal });

/** The card after "Reject with a note", which waits for the note to be typed. */
export const noteChoice = choiceKind({
  name: 'note',
  payload: sealedAs(OpenRequest),
  takesText: true,
  decide(gw, choice, decision) {
    const { by, actor, typed } = decision;
    const text = approvalTexts[gw.language].rejected(by.name, typed);
    const run = findLiveRun(gw, choice.run);
    // A card outside the session is somebody else's, so the task's sender has not seen the note.
    if (run && typed && !choice.session) notify(gw, placeFor(gw, run), text);
    rejectWithNote(gw, choice, typed, choice.session && isByOwner(gw, choice, decision) ? undefined : actor);
    return text;
  },
  expire(gw, choice) {
    rejectWithNote(gw, choice);
    return approvalTexts[gw.language].rejectedWithoutNote;
  },
  refuse(gw, choice) {
    rejectWithNote(gw, choice);
    return approvalTexts[gw.language].rejectedWithoutNote;
  },
});

/** Asks the person who tapped Reject with a note for that note. Returns the text for everyone else's card. */
function askForNote(gw: Gateway, run: Run, choice: Choice<OpenRequest>, decision: Decision) {
  const { by, place } = decision;
  const texts = approvalTexts[gw.language];
  const { payload, summary } = choice;
  askSender(gw, run, noteChoice, {
    ...(!isByOwner(gw, choice, decision) && { place, principal: by.id }),
    text: paragraphs(summary, place.thread ? texts.typeNoteInThread : texts.typeNote),
    summary,
    options: [{ value: 'reject', label: texts.noNoteButton, style: 'danger' }],
    payload,
    request: payload.id,
    replaces: choice,
  });
  return texts.rejected(by.name);
}

const mayMakeLastingGrant = (gw: Gateway, run: Run) =>
  isPermitted(gw, askerAt(placeFor(gw, run), run.sender), 'operate', run.workspace) &&
  !isLocked(gw, mainWorkspaceOf(run.workspace));

/** Creates the grants for an allowed request, according to the button that was tapped. */
function makeGrants(gw: Gateway, run: Run, { name, assessed, covers = [] }: OpenRequest, option: string) {
  // Check again that the sender may create a lasting grant: /lock or a config edit may have come after the card.
  const term = option === 'task' || (option === 'lasting' && mayMakeLastingGrant(gw, run)) ? option : undefined;
  if (term)
    return covers.map((coverage) =>
      grantFromCard(gw, run, term, { ...coverage, label: coverage.scope === 'exact' ? shorten(name, 80) : undefined }),
    );
  if (assessed?.form !== 'host') return [];
  // The agent remembers an allowed host for its session, so a plain Allow is a grant too.
  return [grantFromCard(gw, run, 'session', { scope: 'host', value: assessed.scopes?.[0]?.value ?? name })];
}

/** Rejects a request for which too few people could vote, and returns the text that says so. */
function refuseForLackOfApprovers(gw: Gateway, run: Run, request: OpenRequest, choice?: string) {
  const texts = approvalTexts[gw.language];
  const { readOnly, isGuest, needsSecondTap, workspace } = policyContextOf(gw, run);
  sendDecisionToAgent(gw, run, request, 'reject', { by: readOnly ? 'read-only' : 'no-approver', choice });
  if (readOnly) return texts.readOnly(request.name);
  return texts[isGuest && !needsSecondTap ? 'noDecider' : 'noSecondApprover'](request.name, workspace);
}

export const permissionChoice = choiceKind<OpenRequest>({
  name: 'permission',
  payload: sealedAs(OpenRequest),
  needs: 'approve',
  isHighStakes({ assessed, isSandboxOn = false }, value) {
    if (value === 'reject' || value === 'note') return false;
    // A card from release 1.0.0 has no assessment, and may be dangerous.
    return value === 'lasting' || !assessed || isHighStakes(assessed, isSandboxOn);
  },
  toReview: ({ shown }) => (isLongCard(shown) ? 'card' : undefined),
  expire: pauseOnExpiry,
  refuse(gw, { id, run: runId, payload }) {
    const run = findLiveRun(gw, runId);
    return run ? refuseForLackOfApprovers(gw, run, payload, id) : runTexts[gw.language].runEnded;
  },
  decide(gw, choice, decision) {
    const { by, value, typed } = decision;
    const texts = approvalTexts[gw.language];
    const { payload } = choice;
    const run = findLiveRun(gw, choice.run);
    if (!run) return runTexts[gw.language].runEnded;
    if (value === 'note') return askForNote(gw, run, choice, decision);
    if (value === 'reject' && typed) return noteChoice.decide(gw, choice, decision);

    // Check read-only again, since the config may have changed after the card was shown.
    const isAllowed = value !== 'reject' && !isRunReadOnly(gw, run);
    sendDecisionToAgent(gw, run, payload, isAllowed ? 'allow' : 'reject', { by: 'card', choice: choice.id });
    if (!isAllowed) return value === 'reject' ? texts.rejected(by.name) : texts.readOnly(payload.name);
    const grants = makeGrants(gw, run, payload, value);
    if (payload.assessed?.form === 'host') holdGrants(gw, run, grants);
    if (!grants[0]) return texts.allowed(by.name);
    return texts.granted(by.name, grants[0].term, describeCoverage(grants, gw.language));
  },
});

/** Returns the reason that the audit log records for a request that was allowed without a card. */
function decisionBasisOf(grant: Grant | undefined): DecisionGrounds['by'] {
  if (!grant) return 'read';
  if (grant.scope === 'sandbox') return 'sandbox';
  return grant.term === 'timed' ? 'window' : 'grant';
}

/**
 * Allows a request without a person's approval. `body` is absent when a new grant covers a card that is already open,
 * whose row has the request's text.
 */
export function allowWithoutCard(
  gw: Gateway,
  run: Run,
  openRequest: OpenRequest,
  { form, risk, sandbox, body }: AssessedRequest & Partial<Pick<PermissionRequest, 'body'>>,
  grants: Grant[],
) {
  const decisionBasis = decisionBasisOf(grants[0]);
  const grantIds = [...new Set(grants.map(({ id }) => id))].join(' ');
  const wholeCommand = form === 'command' && body?.text !== openRequest.name ? body?.text : undefined;
  sendDecisionToAgent(gw, run, openRequest, 'allow', {
    by: decisionBasis,
    trust: grantIds || undefined,
    form,
    risk,
    sandbox,
    wholeCommand,
  });
  if (form === 'host') holdGrants(gw, run, grants);
  // List auto-allowed requests in the chat, except reads and work inside the sandbox, which would flood the list.
  if (decisionBasis === 'read' || decisionBasis === 'sandbox') return;
  addAutoAllowed(gw, run.id, openRequest.name);
  if (form === 'diff' && body) saveGrantedEdit(gw, run.id, openRequest.id, body);
  showSessionState(gw, run.session);
}

/** Allows or refuses the request if the policy does. Returns false if it needs a card. */
export function decideWithoutCard(gw: Gateway, run: Run, id: string, request: PermissionRequest) {
  const openRequest = toOpenRequest(id, request);
  const verdict = judge(request, policyContextOf(gw, run));
  if (verdict.action === 'allow') allowWithoutCard(gw, run, openRequest, request, verdict.grants);
  if (verdict.action === 'refuse') {
    sendDecisionToAgent(gw, run, openRequest, 'reject', { by: 'read-only', form: request.form, risk: request.risk });
    notify(
      gw,
      placeFor(gw, run),
      approvalTexts[gw.language][isAsk(run) ? 'askOnlyReads' : 'readOnly'](openRequest.name),
    );
  }
  return verdict.action !== 'ask';
}

export function askPermission(gw: Gateway, run: Run, id: string, request: PermissionRequest) {
  const { digest, form, risk, sandbox, scopes, call: toolCallId } = request;
  const openRequest = toOpenRequest(id, request);
  const policyContext = policyContextOf(gw, run);
  const offer = grantOfferFor(request, policyContext, mayMakeLastingGrant(gw, run));
  const card = drawCard(request, gw.language, {
    offer,
    isLocked: isLocked(gw, policyContext.workspace),
    uselessConfigCommand: findUselessConfigCommand(request, policyContext),
  });
  const { isSandboxOn } = policyContext;
  const payload = { ...openRequest, assessed: { form, risk, sandbox, scopes }, covers: offer?.covers, isSandboxOn };
  const place = placeFor(gw, run);
  const question = { kind: permissionChoice.name, channel: place.channel, principal: run.sender, session: run.session };
  if (!canBeDecided(gw, { ...question, payload }, 'allow'))
    return notify(gw, place, refuseForLackOfApprovers(gw, run, openRequest));
  const choiceId = askSender(gw, run, permissionChoice, {
    ...card,
    payload,
    request: id,
    digest: sha256(`${digest} ${toolCallId}`),
  });
  audit(gw, 'request.asked', subjectOf(run), {
    request: id,
    digest,
    name: openRequest.name,
    form,
    risk,
    sandbox,
    call: toolCallId,
    choice: choiceId,
    to: run.sender,
  });
}

export function receivePermissionRequest(
  gw: Gateway,
  { run: runId, id, request }: RequestOf<'permission'>,
  peer: string,
) {
  const run = findLiveRun(gw, runId);
  if (!run) {
    const { digest, name } = toOpenRequest(id, request);
    audit(gw, 'request.rejected', { run: runId }, { request: id, digest, name, by: 'run-ended' });
    return orderRunner(gw, { type: 'decide', id, digest, decision: 'cancel' }, { machine: machineOfRunner(peer) });
  }
  if (decideWithoutCard(gw, run, id, request)) return;
  if (mustQueueRequest(gw, run)) queueRequest(gw, run.id, id, { permission: request });
  else askPermission(gw, run, id, request);
}
