// Approvals: an agent's permission requests and questions, and the grants that allow work in advance.

import { abandonRun } from '../../core/runs/end.ts';
import type { Module } from '../../kernel/context.ts';
import { blobsIn } from '../../kernel/store/blob-ids.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { askConsent, consentChoice, onTripwireFired } from './consent.ts';
import { addAgentGrants, prepareGrantsForRun, waitForAskBeforeRestart } from './grants/agent-start.ts';
import { codeChoice, hooksCommand, onCodeFound } from './grants/code.ts';
import { endGrantsLostToEdit } from './grants/config-edit.ts';
import { endTimedGrantsAtRestart, expireGrant, warnThatGrantEndsSoon } from './grants/extend.ts';
import {
  endGrantsIfSessionClosed,
  endGrantsOfRun,
  endRoomGrantsInLostWorkspaces,
  scheduleReviewsIn,
  syncGrantsWithConfig,
} from './grants/lifecycle.ts';
import { grantListChoice, grantsCommand, summarizeGrants } from './grants/list.ts';
import {
  lockAfterBackupRestore,
  lockCommand,
  lockFromTerminal,
  resumeGrantsChoice,
  resumeWorkspaceChoice,
} from './grants/lock.ts';
import { endGrantsOfLostRights } from './grants/lost-rights.ts';
import { moveGrants } from './grants/store.ts';
import { grantFromTerminal, timedGrantChoice, yoloCommand } from './grants/timed.ts';
import { takeBackAllowsOfEndedGrants } from './grants/undelivered.ts';
import { noteChoice, permissionChoice, receivePermissionRequest } from './permission.ts';
import { questionChoice, receiveQuestions } from './questions.ts';
import { reviewIfRequestsAreQueued, reviewRequests } from './review.ts';
import { allSealedRequests, deleteQueuedRequestsOf } from './store.ts';
import { sendCardReminder, withdrawRequest } from './waiting.ts';

export const approvals: Module = {
  commands: [yoloCommand, lockCommand, grantsCommand, hooksCommand],
  requests: {
    permission: receivePermissionRequest,
    questions: receiveQuestions,
    consent: askConsent,
    withdrawn: withdrawRequest,
    'run.tripped': onTripwireFired,
    'code.found': onCodeFound,
    trust: grantFromTerminal,
    lock: lockFromTerminal,
  },
  choices: [
    permissionChoice,
    noteChoice,
    questionChoice,
    consentChoice,
    timedGrantChoice,
    grantListChoice,
    resumeGrantsChoice,
    resumeWorkspaceChoice,
    codeChoice,
  ],
  timers: {
    reminder: sendCardReminder,
    review: reviewRequests,
    grant: expireGrant,
    'grant.endsSoon': warnThatGrantEndsSoon,
  },
  completeOrder: addAgentGrants,
  blobsInUse: (gw) => blobsIn(gw, allSealedRequests(gw)),
  describeStatus: summarizeGrants,
  onStart(gw) {
    endTimedGrantsAtRestart(gw);
    syncGrantsWithConfig(gw);
    lockAfterBackupRestore(gw);
  },
  onMachineReturning: takeBackAllowsOfEndedGrants,
  onConfigChanged: endGrantsLostToEdit,
  onRightsChanged: endGrantsOfLostRights,
  startGate: waitForAskBeforeRestart,
  onRunStarting: prepareGrantsForRun,
  onRunEnded(gw, run) {
    deleteQueuedRequestsOf(gw, run.id);
    endGrantsOfRun(gw, run);
  },
  onChoiceClosed(gw, id) {
    clearTimer(gw, 'reminder', id);
    reviewIfRequestsAreQueued(gw, id);
  },
  onRequestFailed(gw, request) {
    if (request.type === 'permission' || request.type === 'questions' || request.type === 'consent')
      abandonRun(gw, request.run);
  },
  onTimerFailed(gw, kind, run) {
    if (kind === 'review') abandonRun(gw, run);
  },
  onSandboxSwitched: scheduleReviewsIn,
  onSessionChanged: endGrantsIfSessionClosed,
  onRoomRebound: endRoomGrantsInLostWorkspaces,
  onChatMoved: moveGrants,
};
