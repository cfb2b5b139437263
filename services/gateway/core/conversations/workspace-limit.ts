// Refuses a message that is for a workspace which its sender's `workspaces` leave out. Routing alone would send it to
// another workspace of theirs.

import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { isPermitted, personOf } from '../people/access.ts';
import { workspacesOf } from '../workspaces/workspaces.ts';
import { authorOf, type Incoming } from './incoming.ts';
import { notify } from './messages.ts';
import { latestSessionIn } from './store.ts';
import { conversationTexts } from './texts.ts';
/** Tells the sender if their message cannot be handled where it was sent. Returns whether it was refused. */
export function refuseOutsideOwnWorkspaces(gw: Gateway, message: Incoming) {
  if (!personOf(gw, message)?.workspaces) return false;
  const texts = conversationTexts[gw.language];
  const workspace = message.meantFor ?? (message.thread ? latestSessionIn(gw, message)?.workspace : undefined);
  const hasWorkspaceHere = workspacesOf(gw, message).length > 0;
  if (hasWorkspaceHere && isPermitted(gw, message, 'read', workspace)) return false;
  audit(gw, 'message.refused', { actor: authorOf(message) }, { why: 'not their workspace', workspace });
  notify(gw, message, hasWorkspaceHere ? texts.notYourWorkspace : texts.noWorkspaceHere);
  return true;
}
