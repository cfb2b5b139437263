// An agent that may act without asking runs only once its task's sender has said so, on a card that no window covers.

import { mainOf } from '../../../shared/forks.ts';
import { sha256 } from '../../../shared/ids.ts';
import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { approvalTexts } from '../../../shared/texts/approvals.ts';
import { routeTexts } from '../../../shared/texts/routes.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import type { ChoiceKind, Option } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator } from '../intake/access.ts';
import { forgetSession } from '../memory/known.ts';
import { notify, orderRunner } from '../outbox/outbox.ts';
import { stopRun } from '../runs/end.ts';
import { offerRetry } from '../runs/retry.ts';
import { findLiveRun, findRun, type Run, subjectOf } from '../runs/runs.ts';
import { placeFor } from '../sessions/sessions.ts';
import { standingOf } from './standing.ts';
import { ask } from './waiting.ts';

/** The agent never saw the task, nor the memories that went with it. */
function giveUp(gw: Gateway, run: Run, as: NonNullable<Run['stopping']>) {
  stopRun(gw, run, as);
  gw.db.run`UPDATE runs SET startedAt = NULL WHERE id = ${run.id}`;
  forgetSession(gw, run.session);
}

function refuseInReadOnly(gw: Gateway, run: Run, name: string) {
  audit(gw, 'run.refused', subjectOf(run), { why: 'read-only', agent: run.agent });
  giveUp(gw, run, 'cancelled');
  return routeTexts[gw.language].readOnly(name);
}

export const consentChoice: ChoiceKind<{ id: string; digest: string; name: string }> = {
  name: 'consent',
  decide(gw, choice, { by, value }) {
    const texts = routeTexts[gw.language];
    const { id, digest, name } = choice.payload;
    const run = findLiveRun(gw, choice.run);
    if (!run) return approvalTexts[gw.language].runEnded;
    const subject = { ...subjectOf(run), actor: actorOf(choice.channel, by.id) };
    if (value === 'mended') {
      gw.db.run`DELETE FROM caught WHERE workspace = ${mainOf(run.workspace)} AND agent = ${run.agent}`;
      audit(gw, 'agent.cleared', subject, { workspace: run.workspace, agent: run.agent });
      giveUp(gw, run, 'parked');
      return void offerRetry(gw, run, texts.mended, choice);
    }
    if (value !== 'run') {
      giveUp(gw, run, 'cancelled');
      return texts.declined(by.name);
    }
    // The config may have changed since the card was shown.
    if (standingOf(gw, run).readOnly) return refuseInReadOnly(gw, run, name);
    gw.db.run`INSERT OR IGNORE INTO consents VALUES (${run.session}, ${run.sender}, ${run.agent})`;
    audit(gw, 'run.consented', subject, { workspace: run.workspace, agent: run.agent, choice: choice.id });
    orderRunner(gw, { type: 'decide', id, digest, decision: 'allow' });
    return texts.consented(by.name);
  },
  expire(gw, choice) {
    const run = findLiveRun(gw, choice.run);
    if (!run) return approvalTexts[gw.language].runEnded;
    giveUp(gw, run, 'parked');
    return void offerRetry(gw, run, paragraphs(choice.summary, routeTexts[gw.language].unanswered), choice);
  },
};

export function askConsent(gw: Gateway, { run: runId, id, digest, name, doubt }: FactOf<'consent'>) {
  const texts = routeTexts[gw.language];
  const run = findLiveRun(gw, runId);
  if (!run) return orderRunner(gw, { type: 'decide', id, digest, decision: 'cancel' });
  const { readOnly, channel } = standingOf(gw, run);
  if (readOnly) return notify(gw, placeFor(gw, run), refuseInReadOnly(gw, run, name));

  const summary = texts.consent(name, run.workspace);
  const options: Option[] = [
    { value: 'run', label: texts.runButton },
    { value: 'reject', label: texts.rejectButton, style: 'danger' },
  ];
  if (doubt.why === 'caught' && isOperator(gw, channel, run.sender))
    options.push({ value: 'mended', label: texts.mendedButton });
  ask(gw, run, consentChoice, {
    text: paragraphs(`${CARD_MARK} ${summary}`, texts.why(doubt), texts.meaning),
    summary,
    options,
    payload: { id, digest, name },
    request: id,
    digest: sha256(`${digest} ${run.workspace} ${run.agent}`),
  });
}

/** The runner has ended the agent already, and the run's end tells the chat. */
export function noteUnasked(gw: Gateway, { run: id, name }: FactOf<'run.unasked'>) {
  const run = findRun(gw, id);
  if (!run) return;
  gw.db.run`INSERT OR IGNORE INTO caught VALUES (${mainOf(run.workspace)}, ${run.agent})`;
  gw.db.run`DELETE FROM consents
    WHERE agent = ${run.agent} AND session IN (SELECT id FROM sessions WHERE workspace = ${run.workspace})`;
  audit(gw, 'run.unasked', subjectOf(run), { name, workspace: run.workspace, agent: run.agent });
}

export function noteFall(gw: Gateway, { run: id, text }: FactOf<'run.fell'>) {
  const run = findRun(gw, id);
  if (!run) return;
  audit(gw, 'run.fell', subjectOf(run), { workspace: run.workspace, agent: run.agent });
  notify(gw, placeFor(gw, run), text);
}
