import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { lostWorkspaces } from '../../../../shared/config/changes.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { hasSenderKeptRights } from '../../core/runs/control.ts';
import { cancelRuns } from '../../core/runs/end.ts';
import type { Run } from '../../core/runs/store.ts';
import { allOpenRuns } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { configEditTexts } from './texts.ts';

/** Cancels the runs whose workspace was removed or moved, whose chat is no longer served, or whose sender lost them. */
export function endLostRuns(gw: Gateway, before: Config) {
  const lostSlugs = lostWorkspaces(before, gw.config);
  const texts = configEditTexts[gw.language];
  const lostRuns: Run[] = [];
  for (const run of allOpenRuns(gw)) {
    const place = placeFor(gw, run);
    const slug = mainWorkspaceOf(run.workspace);
    if (lostSlugs.includes(slug))
      notify(gw, place, run.machine ? texts.goneFromMachine(slug, run.machine) : texts.workspaceLost(slug));
    else if (isServed(gw, place, run.sender) && hasSenderKeptRights(gw, run)) continue;
    lostRuns.push(run);
  }
  cancelRuns(gw, lostRuns);
}

/** Cancels the runs whose senders lost them, which `endLostRuns` misses if the gateway was stopped during the edit. */
export function endRunsOfLostRights(gw: Gateway) {
  cancelRuns(
    gw,
    allOpenRuns(gw).filter((run) => !run.stopping && !hasSenderKeptRights(gw, run)),
  );
}
