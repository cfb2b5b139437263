// Tells the chats, and the `caraka` command, which machines are online.
import { lines } from '../../../../shared/markdown/write.ts';
import { enrolledMachines } from '../../../../shared/wire/enrolment.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import { type Session, sessionById } from '../../core/conversations/store.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import { runningRuns } from '../../core/runs/store.ts';
import { slugsOf, workspacesOf } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { findMachine } from '../../kernel/machines/store.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { machineTexts } from './texts.ts';

/** Tells only the sessions whose turn is under way there. A laptop that sleeps with nothing to do is no news. */
function tellRunningSessions(gw: Gateway, machine: string, text: string) {
  const liveRuns = runningRuns(gw).filter((run) => run.machine === machine && findLiveRun(gw, run.id));
  for (const id of new Set(liveRuns.map(({ session }) => session))) notify(gw, placeOf(sessionById(gw, id)), text);
}

export function tellChatsOfOutage(gw: Gateway, machine: string) {
  tellRunningSessions(gw, machine, machineTexts[gw.language].wentOffline(machine));
}

export function tellChatsOfReturn(gw: Gateway, machine: string) {
  tellRunningSessions(gw, machine, machineTexts[gw.language].isBack(machine));
}

export function tellThatMachineIsAwaited(gw: Gateway, machine: string, place: Place) {
  notify(gw, place, machineTexts[gw.language].answersWhenBack(machine));
}

function describeMachine(gw: Gateway, name: string) {
  return {
    name,
    isOnline: isRunnerAcceptingRuns(gw, name),
    offlineSince: findMachine(gw, name)?.offlineSince ?? undefined,
    workspaces: slugsOf(gw.config.workspaces.filter(({ machine }) => machine === name)),
  };
}

export const listMachines = (gw: Gateway) => ({
  machines: enrolledMachines(gw.home).map((name) => describeMachine(gw, name)),
});

/** The lines of /status: the session's machine, or each machine on which the chat may use a workspace. */
export function describeMachines(gw: Gateway, message: Incoming, session?: Session) {
  const texts = machineTexts[gw.language];
  const usableWorkspaces = workspacesOf(gw, message);
  const names = session ? [machineOf(gw, session.workspace)] : usableWorkspaces.map(({ machine }) => machine);
  return lines(
    ...[...new Set(names)].map((name) => {
      if (!name) return undefined;
      const { isOnline, offlineSince } = describeMachine(gw, name);
      const slugs = slugsOf(usableWorkspaces.filter(({ machine }) => machine === name));
      return isOnline
        ? texts.online(name, slugs)
        : texts.offline(name, slugs, offlineSince && Date.now() - offlineSince);
    }),
  );
}
