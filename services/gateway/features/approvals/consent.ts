// An agent that might act without asking runs only after the task's sender has consented on a card. Consent is a
// grant for the session, and no other grant skips its card.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { sha256 } from '../../../../shared/base/ids.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { presetTexts } from '../../../../shared/presets/texts.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import type { Card } from '../../core/choices/offer.ts';
import { announceAgentContextLost } from '../../core/conversations/agent.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { askerAt, isPermitted } from '../../core/people/access.ts';
import { stopRun } from '../../core/runs/end.ts';
import { findLiveRun, subjectOf } from '../../core/runs/lookup.ts';
import { pauseForUnansweredCard } from '../../core/runs/retry.ts';
import type { Run } from '../../core/runs/store.ts';
import { findRun, updateRun } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { clearTripped, markTripped } from '../../core/workspaces/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOfRunner } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { endGrants, grantFromCard } from './grants/lifecycle.ts';
import { policyContextOf } from './grants/policy-context.ts';
import { allGrants, holdGrants } from './grants/store.ts';
import { approvalTexts } from './texts.ts';
import { askSender } from './waiting.ts';

/** Records that the agent never received the task or its context, because consent was not given. */
function markNeverStarted(gw: Gateway, run: Run) {
  updateRun(gw, run.id, { startedAt: null });
  announceAgentContextLost(gw, run.session);
}

function cancelUnstartedRun(gw: Gateway, run: Run) {
  markNeverStarted(gw, run);
  stopRun(gw, run, 'cancelled');
}

function pauseUnstartedRun(gw: Gateway, run: Run, card: Card, text: string) {
  markNeverStarted(gw, run);
  return pauseForUnansweredCard(gw, run, card, text);
}

/** Cancels the run if nobody may consent to it, and returns the text that says why. */
function refuseIfConsentIsBarred(gw: Gateway, run: Run, name: string) {
  const texts = approvalTexts[gw.language];
  const { readOnly, isGuest, needsSecondTap } = policyContextOf(gw, run);
  function refuse(why: string, text: string) {
    audit(gw, 'run.refused', subjectOf(run), { why, agent: run.agent });
    cancelUnstartedRun(gw, run);
    return text;
  }
  if (readOnly) return refuse('read-only', texts.noConsentInReadOnly(name));
  if (isGuest) return refuse('guest', texts.noConsentForGuest(name));
  return needsSecondTap ? refuse('second tap', texts.noConsentWithSecondTap(name)) : undefined;
}

export const consentChoice = choiceKind({
  name: 'consent',
  payload: sealedAs(z.object({ id: z.string(), digest: z.string(), name: z.string() })),
  decide(gw, choice, { by, actor, value }) {
    const texts = approvalTexts[gw.language];
    const { id, digest, name } = choice.payload;
    const run = findLiveRun(gw, choice.run);
    if (!run?.agent) return runTexts[gw.language].runEnded;
    const { workspace, agent } = run;
    const subject = { ...subjectOf(run), actor };
    if (value === 'mended') {
      clearTripped(gw, workspace, agent);
      audit(gw, 'agent.cleared', subject, { workspace, agent });
      return pauseUnstartedRun(gw, run, choice, texts.markedFixed);
    }
    if (value !== 'run') {
      cancelUnstartedRun(gw, run);
      return texts.declined(by.name);
    }
    // Check again, since the config may have changed after the card was shown.
    const refusal = refuseIfConsentIsBarred(gw, run, name);
    if (refusal) return refusal;
    const consent = grantFromCard(gw, run, 'session', { scope: 'consent', value: agent });
    holdGrants(gw, run, [consent]);
    audit(gw, 'run.consented', subject, { workspace, agent, choice: choice.id });
    orderRunner(
      gw,
      { type: 'decide', id, digest, decision: 'allow' },
      { machine: run.machine, run: run.id, memo: consent.id },
    );
    return texts.consented(by.name);
  },
  expire(gw, choice) {
    const run = findLiveRun(gw, choice.run);
    if (!run) return runTexts[gw.language].runEnded;
    return pauseUnstartedRun(gw, run, choice, paragraphs(choice.summary, approvalTexts[gw.language].unanswered));
  },
});

export function askConsent(gw: Gateway, { run: runId, id, digest, name, reason }: RequestOf<'consent'>, peer: string) {
  const texts = approvalTexts[gw.language];
  const run = findLiveRun(gw, runId);
  if (!run)
    return orderRunner(gw, { type: 'decide', id, digest, decision: 'cancel' }, { machine: machineOfRunner(peer) });
  const place = placeFor(gw, run);
  const refusal = refuseIfConsentIsBarred(gw, run, name);
  if (refusal) return notify(gw, place, refusal);
  const summary = texts.consent(name, run.workspace);
  const options: Option[] = [
    { value: 'run', label: presetTexts[gw.language].consentButton },
    { value: 'reject', label: texts.rejectButton, style: 'danger' },
  ];
  if (reason.why === 'tripped' && isPermitted(gw, askerAt(place, run.sender), 'operate', run.workspace))
    options.push({ value: 'mended', label: texts.fixedButton });
  askSender(gw, run, consentChoice, {
    text: paragraphs(`${CARD_MARK} ${summary}`, presetTexts[gw.language].consentReason(reason), texts.whatConsentMeans),
    summary,
    options,
    payload: { id, digest, name },
    request: id,
    digest: sha256(`${digest} ${run.workspace} ${run.agent}`),
  });
}

/** Records that an agent acted without approval, so that it needs consent again. The runner has already stopped it. */
export function onTripwireFired(gw: Gateway, { run: id, name }: RequestOf<'run.tripped'>) {
  const run = findRun(gw, id);
  if (!run?.agent) return;
  const { workspace, agent } = run;
  markTripped(gw, workspace, agent);
  audit(gw, 'run.unasked', subjectOf(run), { name, workspace, agent });
  const consents = allGrants(gw).filter(
    (grant) => grant.scope === 'consent' && grant.value === agent && grant.workspace === mainWorkspaceOf(workspace),
  );
  endGrants(gw, consents, 'tripped');
}
