// How many taps five jobs cost on real Claude Code, with cards alone and in the sandbox.
import { loadPresets } from '../shared/presets/presets.ts';
import { AGENTS, installPinned } from '../test/e2e/agents/install.ts';
import { bugFix } from '../test/support/jobs/bug-fix.ts';
import { cleanUp } from '../test/support/jobs/clean-up.ts';
import { feature } from '../test/support/jobs/feature.ts';
import { investigation } from '../test/support/jobs/investigation.ts';
import type { Job } from '../test/support/jobs/job.ts';
import { refactor } from '../test/support/jobs/refactor.ts';
import { prepareJob } from '../test/support/jobs/run.ts';

const JOBS = [bugFix, feature, refactor, investigation, cleanUp];
/** The most taps that may remain in the sandbox, as a share of those with cards alone. */
const TARGET_SHARE = 0.08;

/** Returns the job's cards. Throws if a step went wrong or the result is missing, since its taps then mean nothing. */
async function cardsOf(job: Job, sandbox: boolean) {
  await using prepared = await prepareJob(job, { sandbox });
  const { cards, failures } = await prepared.run(prepared.steps);
  if (failures.length)
    throw new Error([`${job.name}, ${sandbox ? 'in the sandbox' : 'with cards alone'}:`, ...failures].join('\n'));
  job.check(prepared.sh);
  return cards;
}

const tapsFigure = (name: string, inSandbox: number, withCards: number) => ({
  name,
  value: inSandbox,
  unit: 'taps',
  beside: { value: withCards, what: 'with cards alone' },
});

export default async function* benchTaps() {
  if (process.platform !== 'linux') return console.error('The taps group needs Linux, and was skipped.');
  await installPinned(loadPresets({ presets: AGENTS }).presets.get('claude-code'));
  const total = { inSandbox: 0, withCards: 0 };
  for (const job of JOBS) {
    const withCards = (await cardsOf(job, false)).length;
    const inSandbox = (await cardsOf(job, true)).length;
    yield tapsFigure(job.name, inSandbox, withCards);
    total.inSandbox += inSandbox;
    total.withCards += withCards;
  }
  yield {
    ...tapsFigure('All five jobs, in the sandbox', total.inSandbox, total.withCards),
    target: total.withCards * TARGET_SHARE,
  };
}
