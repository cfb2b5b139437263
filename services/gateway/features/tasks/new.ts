import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { splitWorkspace } from '../../core/addressing/at-name.ts';
import { addressingTexts } from '../../core/addressing/texts.ts';
import { askForWorkspace } from '../../core/addressing/which-workspace.ts';
import { mayRedirectChat } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { notify } from '../../core/conversations/messages.ts';
import { openSession, workspaceAt } from '../../core/conversations/routing.ts';
import { placeOf, titleFrom } from '../../core/conversations/sessions.ts';
import { updateChat } from '../../core/conversations/store.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { warmUp } from '../../core/runs/runner.ts';
import { taskTexts } from './texts.ts';

export const newCommand: Command = {
  name: 'new',
  everyday: true,
  aliases: ['clear'],
  argument: '[@workspace] [title]',
  about: { en: 'Start a new session', id: 'Mulai sesi baru' },
  opensSession: true,
  run(gw, message, argument) {
    if (!mayRedirectChat(gw, message)) return conversationTexts[gw.language].viewerCannotRedirect;
    const { named: namedWorkspace, rest: titleText } = splitWorkspace(gw, message, argument);
    if (!namedWorkspace && titleText.startsWith('@'))
      return addressingTexts[gw.language].noSuchWorkspace(titleText.split(/\s/)[0] ?? '');
    const workspace = namedWorkspace ?? mainWorkspaceOf(workspaceAt(gw, message) ?? '');
    if (!workspace) return askForWorkspace(gw, message);
    // `linear` records that creating a thread failed in this chat. Clear it, since threads may have been enabled since
    // then.
    updateChat(gw, message, { workspace, linear: false });
    const session = openSession(gw, message, { workspace, title: titleFrom(gw, titleText), hasTask: false });
    warmUp(gw, workspace);
    return notify(gw, placeOf(session), taskTexts[gw.language].sessionOpened);
  },
};
