// The /jobs command. A session's jobs are stopped together, by closing the session in its agent. The conversation is
// resumed with the next message.

import * as z from 'zod/v4';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import type { Command } from '../../core/conversations/command.ts';
import { labelOf } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { isOperatorsChat } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { allJobs, jobsOf, saveJobs } from './store.ts';
import { jobTexts } from './texts.ts';

/** The operator's direct chat is shown the jobs of every chat. Any other chat is shown its own. */
export const jobsVisibleIn = (gw: Gateway, place: Place) =>
  allJobs(gw).filter((jobs) => {
    const { channel, chat, workspace } = sessionById(gw, jobs.session);
    return (
      isOperatorsChat(gw, place) ||
      (channel === place.channel && chat === place.chat.id && mayUse(gw, place, workspace))
    );
  });

/** Each option's value is a session's id. The payload has the jobs that the card showed, by session. */
export const stopJobsChoice = choiceKind({
  name: 'stopJobs',
  payload: sealedAs(z.record(z.string(), z.array(z.string()))),
  decide(gw, { payload: shownTitles }, { actor, value: session }) {
    const texts = jobTexts[gw.language];
    const jobs = jobsOf(gw, session);
    if (!jobs) return texts.alreadyEnded;
    if (jobs.titles.some((title) => !shownTitles[session]?.includes(title))) return texts.hasNewJobs;
    const { workspace } = sessionById(gw, session);
    if (openRunsIn(gw, workspace).some((run) => run.session === session && isRunning(run))) return texts.taskIsRunning;
    audit(gw, 'jobs.stopped', { actor, session }, { count: jobs.titles.length });
    saveJobs(gw, session, []);
    orderRunner(gw, { type: 'session.close', session });
    showSessionState(gw, session);
    return texts.stopped(jobs.titles);
  },
});

export const jobsCommand: Command = {
  name: 'jobs',
  about: {
    en: 'List what runs in the background, such as a server, and stop it',
    id: 'Lihat dan hentikan proses latar, misalnya server',
  },
  run(gw, message) {
    const texts = jobTexts[gw.language];
    const entries = jobsVisibleIn(gw, message).map((jobs) => ({ ...jobs, session: sessionById(gw, jobs.session) }));
    if (!entries.length) return texts.none;
    const text = paragraphs(
      texts.heading,
      ...entries.map(({ session, titles, since }) =>
        lines(labelOf(session), texts.running(titles, Date.now() - since)),
      ),
    );
    const options = entries.map(({ session, titles }) => ({ value: session.id, label: texts.stopButton(titles) }));
    const payload = Object.fromEntries(entries.map(({ session, titles }) => [session.id, titles]));
    return offerInReply(gw, stopJobsChoice, message, { text, options, payload, quiet: true });
  },
};
