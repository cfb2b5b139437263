// Who may stop or reconfigure work. Members and operators may do so to anyone's, and guests and viewers to their own.

import type { Gateway } from '../../kernel/context.ts';
import { placeFor } from '../conversations/sessions.ts';
import type { Session } from '../conversations/store.ts';
import { sessionById } from '../conversations/store.ts';
import { conversationTexts } from '../conversations/texts.ts';
import type { Asker } from '../people/access.ts';
import { askerAt, findPerson, isPermitted, mayControlOthersWork, personOf } from '../people/access.ts';
import type { Run } from './store.ts';
import { sendersIn } from './store.ts';
export function mayControlRun(gw: Gateway, asker: Asker, run: Run) {
  if (mayControlOthersWork(gw, asker, run.workspace)) return true;
  const sender = findPerson(gw, sessionById(gw, run.session).channel, run.sender);
  return sender === personOf(gw, asker) && isPermitted(gw, asker, 'read', run.workspace);
}

/** A session is a person's own if they opened it, and nobody else has sent a task in it. */
export function mayControlSession(gw: Gateway, asker: Asker, { id, channel, sender, workspace }: Session) {
  if (mayControlOthersWork(gw, asker, workspace)) return true;
  const isAsker = (senderId: string) => findPerson(gw, channel, senderId) === personOf(gw, asker);
  return [sender, ...sendersIn(gw, id)].every(isAsker) && isPermitted(gw, asker, 'read', workspace);
}

/** The reply to a command that would change a session which the asker may not control. Undefined if they may. */
export const refuseToControlSession = (gw: Gateway, asker: Asker, session: Session) =>
  mayControlSession(gw, asker, session) ? undefined : conversationTexts[gw.language].notYourWork;

/** Whether the run's sender may still have it: they were not removed, and have kept the rights that it took. */
export function hasSenderKeptRights(gw: Gateway, run: Run) {
  const sender = askerAt(placeFor(gw, run), run.sender);
  return isPermitted(gw, sender, run.origin === 'schedule' ? 'operate' : 'read', run.workspace);
}
