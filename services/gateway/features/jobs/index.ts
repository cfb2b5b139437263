// Background jobs: what an agent keeps running after its turn, such as a server. The chat is told if any are lost.

import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { findSession, sessionById } from '../../core/conversations/store.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { owningMachineOf, runnerOn } from '../../kernel/machines/routing.ts';
import { findMachine } from '../../kernel/machines/store.ts';
import { jobsCommand, jobsVisibleIn, stopJobsChoice } from './command.ts';
import { stopJobsOfLostRights } from './stop.ts';
import { allJobs, jobsOf, saveJobs } from './store.ts';
import { jobTexts } from './texts.ts';

function onJobsChanged(gw: Gateway, { session: id, titles, lost }: Omit<RequestOf<'jobs'>, 'type'>) {
  const session = findSession(gw, id);
  if (!session) return;
  const lostTitles = lost && jobsOf(gw, id)?.titles;
  if (lostTitles) {
    audit(gw, 'jobs.lost', { session: id }, { count: lostTitles.length });
    notify(gw, placeOf(session), jobTexts[gw.language].lost(lostTitles));
  }
  saveJobs(gw, id, titles);
  stopJobsOfLostRights(gw, jobsOf(gw, id));
  showSessionState(gw, id);
}

const machineOfSession = (gw: Gateway, id: string) => owningMachineOf(gw, sessionById(gw, id).workspace);

function describeJobs(gw: Gateway, session: Session) {
  const jobs = jobsOf(gw, session.id);
  return jobs && jobTexts[gw.language].summary(jobs.titles);
}

export const jobs: Module = {
  commands: [jobsCommand],
  choices: [stopJobsChoice],
  requests: { jobs: onJobsChanged },
  describeBackgroundWork: describeJobs,
  describeStatus(gw, message, session) {
    if (session) return describeJobs(gw, session) ?? '';
    const titles = jobsVisibleIn(gw, message).flatMap((sessionJobs) => sessionJobs.titles);
    return titles.length ? jobTexts[gw.language].summary(titles) : '';
  },
  onRightsChanged(gw) {
    for (const sessionJobs of allJobs(gw)) stopJobsOfLostRights(gw, sessionJobs);
  },
  onRunEnded: (gw, run) => stopJobsOfLostRights(gw, jobsOf(gw, run.session)),
  onPeerRestarted(gw, peer) {
    for (const { session } of allJobs(gw))
      if (runnerOn(machineOfSession(gw, session)) === peer) onJobsChanged(gw, { session, titles: [], lost: true });
  },
  onConfigChanged(gw) {
    for (const { session } of allJobs(gw)) {
      const machine = machineOfSession(gw, session);
      // A removed machine will never report that its jobs have ended.
      if (machine && !findMachine(gw, machine)) onJobsChanged(gw, { session, titles: [] });
    }
  },
};
