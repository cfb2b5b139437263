// The gateway's side of the review page. It signs people in, and answers the page's service with only what the person
// may see and do. Votes, undos and comments then go the same way as from the chat.

import type { Module } from '../../kernel/context.ts';
import { vote } from './cards.ts';
import { describeChange, requestUndo } from './change.ts';
import { sendComments } from './comments.ts';
import {
  announceChange,
  announceNewActivity,
  checkForChangeSoon,
  forgetActivity,
  recordNews,
  stopWatching,
} from './live.ts';
import { inviteByTap, refreshMenus, reviewButtonFor, reviewCommand, signInOrSendLink } from './open.ts';
import { describeOverview } from './overview.ts';
import { failReadsOn, openedChanges, orderRead, passOnFiles } from './read.ts';
import { endSignInsAtLock, endSignInsOfUnserved, voidRepeatedLinks, whenSignedIn } from './sign-in.ts';
import { pruneSignIns } from './store.ts';
import { reviewTexts } from './texts.ts';

export const review: Module = {
  commands: [reviewCommand],
  requests: {
    'review.signIn': signInOrSendLink,
    'review.overview': whenSignedIn(describeOverview),
    'review.change': whenSignedIn(describeChange),
    'review.read': whenSignedIn(orderRead),
    'review.vote': whenSignedIn(vote),
    'review.undo': whenSignedIn(requestUndo),
    'review.comment': whenSignedIn(sendComments),
  },
  results: { 'change.read': passOnFiles },
  reviewButton: reviewButtonFor,
  reviewHint: (gw) => gw.config.review && reviewTexts[gw.language].hint,
  interceptTap: inviteByTap,
  interceptMessage(gw, message) {
    voidRepeatedLinks(gw, message);
    return false;
  },
  onLocked: endSignInsAtLock,
  onConfigChanged: refreshMenus,
  onRightsChanged: endSignInsOfUnserved,
  onMachineOffline: failReadsOn,
  onCommit: checkForChangeSoon,
  onTurnsChanged: announceChange,
  onSignal: announceNewActivity,
  onRunEnded: (gw, { id }) => forgetActivity(gw, id),
  onOutcomeShown: (gw, choice, text) => recordNews(gw, choice, { state: 'done', text }),
  onForkProgress: recordNews,
  onUndoAnswered(gw, run, answer) {
    if ('choice' in answer) recordNews(gw, run);
    else if ('done' in answer) recordNews(gw, run, { state: 'done', text: answer.done });
    else recordNews(gw, run, { state: 'failed', text: answer.refusal });
  },
  onPrune(gw) {
    pruneSignIns(gw);
    openedChanges(gw).clear();
  },
  onStop: stopWatching,
};
