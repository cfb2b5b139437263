// A permission request, from the runner's report to the decision that goes back.

import { mainOf } from '../../../shared/forks.ts';
import { sha256 } from '../../../shared/ids.ts';
import { paragraphs } from '../../../shared/markdown/write.ts';
import { approvalTexts } from '../../../shared/texts/approvals.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import type { Choice, ChoiceKind } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { notify, orderRunner } from '../outbox/outbox.ts';
import { findLiveRun, type Run, subjectOf } from '../runs/runs.ts';
import { steer } from '../runs/steer.ts';
import { placeFor } from '../sessions/sessions.ts';
import { showState } from '../sessions/threads.ts';
import { drawCard, nameOf } from './card.ts';
import { canBeTrusted, judge } from './policy.ts';
import { standingOf } from './standing.ts';
import { MOST_MINUTES, openTrust } from './trust.ts';
import { ask, park, tooManyUndecided } from './waiting.ts';

interface Pending {
  id: string;
  digest: string;
  name: string;
  scope?: string;
}

/** The audit row and the order are one transaction: no agent hears of a decision that is not on record. */
function answer(
  gw: Gateway,
  run: Run,
  { id, digest, name }: Pending,
  decision: 'allow' | 'reject',
  grounds: { by: string; [more: string]: unknown },
) {
  audit(gw, decision === 'allow' ? 'request.allowed' : 'request.rejected', subjectOf(run), {
    request: id,
    digest,
    name,
    ...grounds,
  });
  orderRunner(gw, { type: 'decide', id, digest, decision });
}

function rejectWithNote(gw: Gateway, choice: Choice<Pending>, note?: string) {
  const run = findLiveRun(gw, choice.run);
  if (!run) return;
  // The note goes first, so that the agent has it when it hears of the rejection.
  if (note) steer(gw, run, `I rejected your request (${choice.payload.name}). My note: ${note}`);
  answer(gw, run, choice.payload, 'reject', { by: 'card', choice: choice.card });
}

export const noteChoice: ChoiceKind<Pending> = {
  name: 'note',
  takesText: true,
  decide(gw, choice, { by, typed }) {
    rejectWithNote(gw, choice, typed);
    return approvalTexts[gw.language].rejected(by.name, typed);
  },
  expire(gw, choice) {
    rejectWithNote(gw, choice);
    return approvalTexts[gw.language].rejectedWithoutNote;
  },
};

export const permissionChoice: ChoiceKind<Pending> = {
  name: 'permission',
  expire: park,
  decide(gw, choice, { by, value }) {
    const texts = approvalTexts[gw.language];
    const { payload, summary } = choice;
    const run = findLiveRun(gw, choice.run);
    if (!run) return texts.runEnded;
    if (value === 'note') {
      const options = [{ value: 'reject', label: texts.noNoteButton, style: 'danger' as const }];
      ask(gw, run, noteChoice, {
        text: paragraphs(summary, texts.typeNote),
        summary,
        options,
        payload,
        request: payload.id,
        replaces: choice,
      });
      return undefined;
    }
    // The config may have changed since the card was shown.
    const allowed = value !== 'reject' && !standingOf(gw, run).readOnly;
    answer(gw, run, payload, allowed ? 'allow' : 'reject', { by: 'card', choice: choice.id });
    if (!allowed) return value === 'reject' ? texts.rejected(by.name) : texts.readOnly(payload.name);
    if (value !== 'grant' || !payload.scope) return texts.allowed(by.name);
    const grant = {
      session: run.session,
      scope: payload.scope,
      label: payload.scope === 'edits' ? texts.edits : payload.name,
    };
    openTrust(gw, {
      workspace: mainOf(run.workspace),
      minutes: MOST_MINUTES,
      opener: { place: choice.place, sender: by.id },
      grant,
    });
    return texts.granted(by.name, payload.scope === 'edits');
  },
};

export function receiveRequest(gw: Gateway, { run: runId, id, request }: FactOf<'permission'>) {
  const texts = approvalTexts[gw.language];
  const { digest, scope, form, risk, call } = request;
  const pending = { id, digest, scope, name: nameOf(request, 200) };
  const run = findLiveRun(gw, runId);
  if (!run) {
    audit(gw, 'request.rejected', { run: runId }, { request: id, digest, name: pending.name, by: 'run-ended' });
    return orderRunner(gw, { type: 'decide', id, digest, decision: 'cancel' });
  }

  const standing = standingOf(gw, run);
  const verdict = judge(request, standing);
  if (verdict.action === 'allow') {
    const { trust } = verdict;
    answer(gw, run, pending, 'allow', {
      by: trust ? (trust.scope ? 'grant' : 'window') : 'read',
      trust: trust?.id,
      form,
      risk,
    });
    if (!trust) return;
    gw.db.run`UPDATE runs SET unasked = json_insert(unasked, '$[#]', ${nameOf(request, 40)}) WHERE id = ${run.id}`;
    return showState(gw, run.session);
  }
  if (verdict.action === 'refuse' || tooManyUndecided(gw, run)) {
    const readOnly = verdict.action === 'refuse';
    answer(gw, run, pending, 'reject', { by: readOnly ? 'read-only' : 'too-many', form, risk });
    return notify(gw, placeFor(gw, run), readOnly ? texts.readOnly(pending.name) : texts.tooMany(pending.name));
  }

  const card = drawCard(request, gw.language, {
    grantable: risk === 'ordinary' && Boolean(scope) && canBeTrusted(standing),
  });
  const choice = ask(gw, run, permissionChoice, {
    ...card,
    payload: pending,
    request: id,
    digest: sha256(`${digest} ${call}`),
  });
  audit(gw, 'request.asked', subjectOf(run), {
    request: id,
    digest,
    name: pending.name,
    form,
    risk,
    call,
    choice,
    to: run.sender,
  });
}
