import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { lostWorkspaces } from '../../../../shared/config/changes.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { dropRun, stopRun } from '../../core/runs/end.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { allOpenRuns } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { configEditTexts } from './texts.ts';

/** Cancels the runs whose workspace was removed or moved, and those whose sender or chat is no longer served. */
export function endLostRuns(gw: Gateway, before: Config) {
  const lostSlugs = lostWorkspaces(before, gw.config);
  // End the runs from the back of the queue. Ending the first run would otherwise start the one behind it.
  for (const run of allOpenRuns(gw).toSorted((a, b) => a.urgent - b.urgent || b.seq - a.seq)) {
    const place = placeFor(gw, run);
    const slug = mainWorkspaceOf(run.workspace);
    if (lostSlugs.includes(slug)) notify(gw, place, configEditTexts[gw.language].workspaceLost(slug));
    else if (isServed(gw, place, run.sender)) continue;
    if (isRunning(run)) stopRun(gw, run, 'cancelled');
    else dropRun(gw, run);
  }
}
