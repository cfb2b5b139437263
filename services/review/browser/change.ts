// Wires the parts of a change's screen to each other.
import type { Live, SignIn } from '../common/api.ts';
import { startComments } from './comments.ts';
import { startDecisions } from './decisions.ts';
import { type Actions, find } from './dom.ts';
import { openDraft } from './drafts.ts';
import { startFiles } from './files.ts';
import { addTabStops, moveByArrow } from './keys.ts';
import { followLive } from './live.ts';
import { startLoader } from './loader.ts';

interface Options {
  change: string;
  first: Live;
  session: SignIn;
  /** Shows a change in place of this one. */
  open(change: string): void;
  /** Aborts when the screen is left. */
  signal: AbortSignal;
}

export function startChange({ change, first, session, open, signal }: Options): Actions {
  const draft = openDraft(session.person, change);
  const comments = startComments({ change, draft, limits: session.limits, signal });
  function onRows(within: HTMLElement) {
    addTabStops(within);
    comments.place(within);
  }
  const loader = startLoader(change, onRows, signal);
  const files = startFiles(draft, loader.wake, signal);
  const decisions = startDecisions({ change, open, refresh: () => refresh() });

  function onLive(live: Live) {
    const { state } = live;
    if (!state) return;
    const { classList } = find('.change') ?? {};
    classList?.toggle('may-comment', Boolean(state.comments));
    classList?.toggle('may-undo', state.mayUndoFiles);
    classList?.toggle('has-options', Boolean(find('#bar-options > *')));
    files.showUndone(state);
    comments.showState(state);
    decisions.onLive(live);
  }
  const refresh = followLive(change, first, { onLive, onOutdated: () => open(change) }, signal);

  const allFiles = find('#files');
  if (allFiles) loader.adopt(allFiles);
  // Each link from a chat opens a new tab, so an older one may still show this change.
  for (const event of ['storage', 'visibilitychange'])
    addEventListener(event, () => !document.hidden && draft.isOutdated() && open(change), { signal });
  document.addEventListener('keydown', moveByArrow, { signal });
  return { ...loader.actions, ...files.actions, ...comments.actions, ...decisions.actions };
}
