// Approvals: an agent's permission requests and questions, and the windows, grants and consents that allow work in
// advance.

import { abandonRun } from '../../core/runs/end.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import type { Module } from '../../kernel/context.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import {
  describeTrust,
  grantsCommand,
  lockCommand,
  lockFromTerminal,
  trustFromTerminal,
  windowChoice,
  yoloCommand,
} from './commands.ts';
import { askConsent, consentChoice, hasConsent, onTripwireFired } from './consent.ts';
import { noteChoice, permissionChoice, receivePermissionRequest } from './permission.ts';
import { bypassFor } from './policy.ts';
import { questionChoice, receiveQuestions } from './questions.ts';
import { addSandboxWish, sandboxWishForRun } from './sandbox-wish.ts';
import { situationOf } from './situation.ts';
import { allTrusts } from './store.ts';
import { closeTrust, wasOpenedIn } from './trust.ts';
import { sendCardReminder, withdrawRequest } from './waiting.ts';

export const approvals: Module = {
  commands: [yoloCommand, lockCommand, grantsCommand],
  requests: {
    permission: receivePermissionRequest,
    questions: receiveQuestions,
    consent: askConsent,
    withdrawn: withdrawRequest,
    'run.tripped': onTripwireFired,
    trust: trustFromTerminal,
    lock: lockFromTerminal,
  },
  choices: [permissionChoice, noteChoice, questionChoice, consentChoice, windowChoice],
  timers: {
    reminder: sendCardReminder,
    trust(gw, id) {
      for (const trust of allTrusts(gw)) if (trust.id === id) closeTrust(gw, trust, 'expired');
    },
  },
  onRunStarting: (gw, run, agent) => ({
    bypass: bypassFor(situationOf(gw, run))?.id,
    sandbox: sandboxWishForRun(gw, run),
    consented: hasConsent(gw, run, agent),
  }),
  completeOrder: addSandboxWish,
  onChoiceClosed: (gw, id) => clearTimer(gw, 'reminder', id),
  onRequestFailed(gw, request) {
    if (request.type === 'permission' || request.type === 'questions' || request.type === 'consent')
      abandonRun(gw, request.run);
  },
  onRoomRebound(gw, room, actor) {
    for (const trust of allTrusts(gw))
      if (wasOpenedIn(trust, room) && !mayUse(gw, room, trust.workspace)) closeTrust(gw, trust, 'locked', actor);
  },
  onStart(gw) {
    for (const trust of allTrusts(gw)) closeTrust(gw, trust, 'restart');
  },
  describeStatus: describeTrust,
};
