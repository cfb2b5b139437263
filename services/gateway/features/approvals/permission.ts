// Handles an agent's permission request: receives it from the runner, gets a decision, and sends the decision back.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { sha256 } from '../../../../shared/base/ids.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { AuditDetail } from '../../../../shared/schema/events.ts';
import { kindOfTrust } from '../../../../shared/schema/trust.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import type { Choice } from '../../core/choices/kind.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showState } from '../../core/conversations/threads.ts';
import { findLiveRun, subjectOf } from '../../core/runs/lookup.ts';
import { steer } from '../../core/runs/steer.ts';
import type { Run } from '../../core/runs/store.ts';
import { addAutoAllowed } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { drawCard, nameOfRequest } from './card.ts';
import { canBeTrusted, judge, scopeKeyOf } from './policy.ts';
import { isRunReadOnly, situationOf } from './situation.ts';
import type { Trust } from './store.ts';
import { approvalTexts } from './texts.ts';
import { MAX_TRUST_MINUTES, openTrust } from './trust.ts';
import { askSender, hasTooManyOpenCards, pauseOnExpiry } from './waiting.ts';

/** The parts of a permission request that are stored with its card. */
const OpenRequest = z.object({ id: z.string(), digest: z.string(), name: z.string(), scope: z.string().optional() });
type OpenRequest = z.infer<typeof OpenRequest>;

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
  orderRunner(gw, { type: 'decide', id, digest, decision });
}

function rejectWithNote(gw: Gateway, choice: Choice<OpenRequest>, note?: string) {
  const run = findLiveRun(gw, choice.run);
  if (!run) return;
  // Send the user's note before the rejection, so that the agent already knows the reason when it is rejected.
  if (note) steer(gw, run, `I rejected your request (${choice.payload.name}). My note: ${note}`);
  sendDecisionToAgent(gw, run, choice.payload, 'reject', { by: 'card', choice: choice.card });
}

/** The card after "Reject with a note", which waits for the note to be typed. */
export const noteChoice = choiceKind({
  name: 'note',
  payload: sealedAs(OpenRequest),
  takesText: true,
  decide(gw, choice, { by, typed }) {
    rejectWithNote(gw, choice, typed);
    return approvalTexts[gw.language].rejected(by.name, typed);
  },
  expire(gw, choice) {
    rejectWithNote(gw, choice);
    return approvalTexts[gw.language].rejectedWithoutNote;
  },
});

function askForNote(gw: Gateway, run: Run, choice: Choice<OpenRequest>): undefined {
  const texts = approvalTexts[gw.language];
  const { payload, summary } = choice;
  askSender(gw, run, noteChoice, {
    text: paragraphs(summary, texts.typeNote),
    summary,
    options: [{ value: 'reject', label: texts.noNoteButton, style: 'danger' }],
    payload,
    request: payload.id,
    replaces: choice,
  });
}

export const permissionChoice = choiceKind<OpenRequest>({
  name: 'permission',
  payload: sealedAs(OpenRequest),
  expire: pauseOnExpiry,
  decide(gw, choice, { by, value }) {
    const texts = approvalTexts[gw.language];
    const { name, scope } = choice.payload;
    const run = findLiveRun(gw, choice.run);
    if (!run) return runTexts[gw.language].runEnded;
    if (value === 'note') return askForNote(gw, run, choice);

    // Check read-only again, since the config may have changed after the card was shown.
    const isAllowed = value !== 'reject' && !isRunReadOnly(gw, run);
    sendDecisionToAgent(gw, run, choice.payload, isAllowed ? 'allow' : 'reject', { by: 'card', choice: choice.id });
    if (!isAllowed) return value === 'reject' ? texts.rejected(by.name) : texts.readOnly(name);
    if (value !== 'grant' || !scope) return texts.allowed(by.name);
    openTrust(gw, {
      workspace: mainWorkspaceOf(run.workspace),
      minutes: MAX_TRUST_MINUTES,
      opener: { place: choice.place, sender: by.id },
      grant: { session: run.session, scope, label: scope === 'edits' ? texts.edits : name },
    });
    return texts.granted(by.name, scope === 'edits');
  },
});

function allowWithoutCard(gw: Gateway, run: Run, openRequest: OpenRequest, request: PermissionRequest, trust?: Trust) {
  const { form, risk } = request;
  if (!trust) return sendDecisionToAgent(gw, run, openRequest, 'allow', { by: 'read', form, risk });
  sendDecisionToAgent(gw, run, openRequest, 'allow', { by: kindOfTrust(trust), trust: trust.id, form, risk });
  addAutoAllowed(gw, run.id, nameOfRequest(request, 40));
  showState(gw, run.session);
}

export function receivePermissionRequest(gw: Gateway, { run: runId, id, request }: RequestOf<'permission'>) {
  const texts = approvalTexts[gw.language];
  const { digest, form, risk, call: toolCallId } = request;
  const scope = scopeKeyOf(request);
  const name = nameOfRequest(request, 200);
  const openRequest = { id, digest, scope, name };
  const run = findLiveRun(gw, runId);
  if (!run) {
    audit(gw, 'request.rejected', { run: runId }, { request: id, digest, name, by: 'run-ended' });
    return orderRunner(gw, { type: 'decide', id, digest, decision: 'cancel' });
  }

  const situation = situationOf(gw, run);
  const verdict = judge(request, situation);
  if (verdict.action === 'allow' && verdict.bySandbox)
    return sendDecisionToAgent(gw, run, openRequest, 'allow', { by: 'sandbox', form, risk });
  if (verdict.action === 'allow') return allowWithoutCard(gw, run, openRequest, request, verdict.trust);
  if (verdict.action === 'refuse' || hasTooManyOpenCards(gw, run)) {
    const isRefused = verdict.action === 'refuse';
    sendDecisionToAgent(gw, run, openRequest, 'reject', { by: isRefused ? 'read-only' : 'too-many', form, risk });
    return notify(gw, placeFor(gw, run), isRefused ? texts.readOnly(name) : texts.tooMany(name));
  }

  const card = drawCard(request, gw.language, {
    grantable: risk === 'ordinary' && Boolean(scope) && canBeTrusted(situation),
  });
  const choice = askSender(gw, run, permissionChoice, {
    ...card,
    payload: openRequest,
    request: id,
    digest: sha256(`${digest} ${toolCallId}`),
  });
  audit(gw, 'request.asked', subjectOf(run), {
    request: id,
    digest,
    name,
    form,
    risk,
    call: toolCallId,
    choice,
    to: run.sender,
  });
}
