// The /jobs command, which lists background jobs and stops them.

import * as z from 'zod/v4';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import type { Command } from '../../core/conversations/command.ts';
import { labelOf } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import type { Asker } from '../../core/people/access.ts';
import { askerAt, isDirectChatOfOperator, isOwnChat } from '../../core/people/access.ts';
import { mayControlSession, refuseToControlSession } from '../../core/runs/control.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { stopJobs } from './stop.ts';
import { allJobs, jobsOf } from './store.ts';
import { jobTexts } from './texts.ts';

/** An operator's direct chat is shown the jobs of every chat. Any other chat is shown its own. */
export const jobsVisibleIn = (gw: Gateway, asker: Asker) =>
  allJobs(gw).filter((jobs) => {
    const { channel, chat, workspace } = sessionById(gw, jobs.session);
    return (
      isDirectChatOfOperator(gw, asker, workspace) ||
      (isOwnChat(gw, asker, { channel, chat }) && mayUse(gw, asker, workspace))
    );
  });

/** Each option's value is a session's id. The payload has the jobs that the card showed, by session. */
export const stopJobsChoice = choiceKind({
  name: 'stopJobs',
  payload: sealedAs(z.record(z.string(), z.array(z.string()))),
  decide(gw, { place, principal, payload: shownTitles }, { actor, value: session }) {
    const texts = jobTexts[gw.language];
    const jobs = jobsOf(gw, session);
    if (!jobs) return texts.alreadyEnded;
    if (jobs.titles.some((title) => !shownTitles[session]?.includes(title))) return texts.hasNewJobs;
    const refusal = refuseToControlSession(gw, askerAt(place, principal), sessionById(gw, session));
    if (refusal) return refusal;
    return stopJobs(gw, jobs, actor) ? texts.stopped(jobs.titles) : texts.taskIsRunning;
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
    const options = entries
      .filter(({ session }) => mayControlSession(gw, message, session))
      .map(({ session, titles }) => ({ value: session.id, label: texts.stopButton(titles) }));
    if (!options.length) return text;
    const payload = Object.fromEntries(entries.map(({ session, titles }) => [session.id, titles]));
    return offerInReply(gw, stopJobsChoice, message, { text, options, payload, quiet: true });
  },
};
