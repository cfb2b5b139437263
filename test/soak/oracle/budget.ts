// No task starts between a pause at the cost limit and the lead's tap, and no turn is cut off at any other time.
import type { Complain, Row, Story } from '../record.ts';

export function judgeBudget({ raises }: Story, audit: Row[], complain: Complain) {
  const cutOff = new Set<string>();
  let isPaused = false;
  let resumptions = 0;
  for (const { event, detail, run, at } of audit) {
    if (event === 'budget.paused') isPaused = true;
    if (event === 'budget.resumed') {
      isPaused = false;
      if ((raises[resumptions++] ?? Infinity) > at) complain('resumed without a tap', `at ${at}`);
    }
    if (event === 'run.started' && isPaused) complain('started past the cost limit', `run ${run}`);
    if (event === 'run.paused' && detail.why === 'budget' && isPaused) cutOff.add(run);
    if (event === 'run.ended' && detail.state === 'parked' && !cutOff.has(run))
      complain('interrupted without cause', `run ${run} (parked)`);
  }
}
