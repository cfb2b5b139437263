import { lines, md, paragraphs, raw } from '../../../../shared/markdown/write.ts';
import { addressingTexts } from '../../core/addressing/texts.ts';
import { holdsUpWork } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import type { ChoiceRow } from '../../core/choices/store.ts';
import { openChoicesIn } from '../../core/choices/store.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import { postRoomSetupCheck } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { sessionToContinue } from '../../core/conversations/routing.ts';
import { labelOf } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { findSession, sessionStateOf } from '../../core/conversations/store.ts';
import { STATE_MARKS } from '../../core/conversations/threads.ts';
import { isPermitted } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { optionsShownTo, showCardChoice } from './cards.ts';
import { describeOverview, describeWork } from './overview.ts';
import { statusTexts } from './texts.ts';

const MAX_CARD_BUTTONS = 8;

function describeSession(gw: Gateway, session: Session, workText?: string) {
  const texts = statusTexts[gw.language];
  const state = sessionStateOf(gw, session.id);
  const openRuns = openRunsIn(gw, session.workspace);
  const waitingCount = openRuns.filter((run) => !isRunning(run)).length;
  return lines(
    md`${STATE_MARKS[state]} ${raw(labelOf(session))}: ${texts.states[state]}`,
    workText,
    texts.agentLine(agentOf(gw, session), session.model),
    openRuns.some((run) => isRunning(run) && run.session !== session.id) && texts.busyElsewhere,
    waitingCount > 0 && texts.waitingLine(waitingCount),
  );
}

/**
 * In a session's thread, describes that session. Elsewhere, gives the overview and then describes the session that the
 * next message would continue.
 */
function describeStatus(gw: Gateway, message: Incoming, cards: ChoiceRow[], threadSession?: Session) {
  const texts = statusTexts[gw.language];
  const currentSession = threadSession ? undefined : sessionToContinue(gw, message);
  return paragraphs(
    !isRunnerAcceptingRuns(gw, null) && texts.runnerAwayLine,
    threadSession
      ? describeSession(gw, threadSession, describeWork(gw, threadSession, cards))
      : describeOverview(gw, message, cards),
    currentSession && lines(texts.currentHeading, describeSession(gw, currentSession)),
    !isPermitted(gw, message, 'change') && texts.readOnlyLine,
    ...gw.modules.map((module) => module.describeStatus?.(gw, message, threadSession)),
  );
}

export const statusCommand: Command = {
  name: 'status',
  everyday: true,
  about: {
    en: 'See what waits for you, and what is running',
    id: 'Lihat apa yang menunggu Anda, dan apa yang berjalan',
  },
  run(gw, message) {
    const texts = statusTexts[gw.language];
    const threadSession = message.thread ? sessionToContinue(gw, message) : undefined;
    const cards = openChoicesIn(gw, message)
      .filter((card) => holdsUpWork(card) && (!threadSession || card.session === threadSession.id))
      .sort((a, b) => Number(!a.request) - Number(!b.request) || a.expiresAt - b.expiresAt);
    const text = describeStatus(gw, message, cards, threadSession) || addressingTexts[gw.language].noWorkspaceYet;
    const options = cards
      .filter((card) => optionsShownTo(gw, card, message, message.sender.id).length > 0)
      .slice(0, MAX_CARD_BUTTONS)
      .map(({ id, session, request, kind }) => {
        const { title, workspace = '' } = findSession(gw, session) ?? {};
        return {
          value: id,
          label: `${STATE_MARKS[request || kind === 'fork' ? 'awaiting' : 'parked']} ${texts.showButton(title || workspace)}`,
        };
      });
    if (options.length) offerInReply(gw, showCardChoice, message, { text, options, payload: null, quiet: true });
    else notify(gw, message, text);
    if (message.chat.room) postRoomSetupCheck(gw, message);
    return undefined;
  },
};
