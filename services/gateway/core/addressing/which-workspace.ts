// Asks which workspace a message is for, when the chat has several workspaces and none is picked yet.

import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { choiceKind } from '../choices/kind.ts';
import { offerInReply } from '../choices/offer.ts';
import { mayRedirectChat, pickWorkspace } from '../conversations/chats.ts';
import type { CommandHandler } from '../conversations/command.ts';
import { Incoming } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { workspaceAt } from '../conversations/routing.ts';
import { conversationTexts } from '../conversations/texts.ts';
import type { Asker } from '../people/access.ts';
import { askerAt } from '../people/access.ts';
import { mayUse, workspacesOf } from '../workspaces/workspaces.ts';
import { resubmit } from './resubmit.ts';
import { addressingTexts } from './texts.ts';

/**
 * Returns the reply that confirms a picked workspace. Inside a thread, the reply adds that the thread's own workspace
 * does not change.
 */
export function describeWorkspacePick(gw: Gateway, asker: Asker, pickedWorkspace: string) {
  if (!mayRedirectChat(gw, asker)) return conversationTexts[gw.language].viewerCannotRedirect;
  const texts = addressingTexts[gw.language];
  const currentWorkspace = workspaceAt(gw, asker) ?? pickedWorkspace;
  return currentWorkspace === pickedWorkspace
    ? texts.workspacePicked(pickedWorkspace)
    : texts.pickedElsewhere(pickedWorkspace, currentWorkspace);
}

/**
 * The card that asks which workspace to use. Its payload is the message to handle once a workspace is picked, or null
 * if no message is waiting.
 */
export const workspaceChoice = choiceKind({
  name: 'workspace',
  payload: sealedAs(Incoming.nullable()),
  decide(gw, { place, principal, payload: message }, { value }) {
    const texts = addressingTexts[gw.language];
    const asker = askerAt(place, principal);
    if (!mayUse(gw, asker, value)) return texts.noSuchWorkspace(value);
    if (message && !mayRedirectChat(gw, asker)) {
      resubmit(gw, { ...message, meantFor: value });
      return texts.sentTo(value);
    }
    pickWorkspace(gw, asker, value);
    if (message) resubmit(gw, { ...message, meantFor: value });
    return describeWorkspacePick(gw, asker, value);
  },
});

export const workspaceOptions = (gw: Gateway, asker: Asker) =>
  workspacesOf(gw, asker).map(({ slug }) => ({ value: slug, label: slug }));

/** Holds the message until its sender has picked a workspace. */
export function askForWorkspace(gw: Gateway, message: Incoming) {
  const texts = addressingTexts[gw.language];
  const options = workspaceOptions(gw, message);
  if (!options.length) return notify(gw, message, texts.noWorkspaceYet);
  return offerInReply(gw, workspaceChoice, message, { text: texts.whichWorkspace, options, payload: message });
}

/**
 * Wraps a command that needs a workspace. If the chat has picked none, a card asks, and the command runs after that.
 */
export const inWorkspace =
  (handler: (...args: [...Parameters<CommandHandler>, workspace: string]) => string | undefined): CommandHandler =>
  (gw, message, argument) => {
    const workspace = workspaceAt(gw, message);
    return workspace ? handler(gw, message, argument, workspace) : askForWorkspace(gw, message);
  };
