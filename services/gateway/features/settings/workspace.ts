import { code, lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import { addressingTexts } from '../../core/addressing/texts.ts';
import { describeWorkspacePick, workspaceChoice, workspaceOptions } from '../../core/addressing/which-workspace.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import { pickWorkspace } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { STATE_MARKS } from '../../core/conversations/threads.ts';
import { warmUp } from '../../core/runs/runner.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { findSlugByName, workspacesOf } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { settingTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Handles `/ws add`, with the words after `add` as its argument. */
    addWorkspace?: Command['run'];
  }
}

function pickWorkspaceByName(gw: Gateway, message: Incoming, name: string) {
  const slug = findSlugByName(gw, message, name);
  if (!slug) return addressingTexts[gw.language].noSuchWorkspace(name);
  pickWorkspace(gw, message, slug);
  warmUp(gw, slug);
  return describeWorkspacePick(gw, message, slug);
}

export const workspaceCommand: Command = {
  name: 'ws',
  everyday: true,
  argument: '[name]',
  about: { en: 'Pick a workspace, or add one with /ws add', id: 'Pilih workspace, atau tambahkan dengan /ws add' },
  run(gw, message, name) {
    const [addMatch, query = ''] = /^(?:add|tambah)(?:\s+(.*))?$/is.exec(name) ?? [];
    const addWorkspace = gw.modules.find((module) => module.addWorkspace)?.addWorkspace;
    if (addMatch && addWorkspace && !findSlugByName(gw, message, name)) return addWorkspace(gw, message, query);
    if (name) return pickWorkspaceByName(gw, message, name);
    const currentWorkspace = workspaceAt(gw, message);
    const rows = workspacesOf(gw, message).map(({ slug, path, agent }) => {
      const statusMarks = [slug === currentWorkspace && '←', openRunsIn(gw, slug).length > 0 && STATE_MARKS.running];
      return [md`- **${slug}** · ${agent} · ${code(path)}`, ...statusMarks].filter(Boolean).join(' ');
    });
    if (!rows.length) return addressingTexts[gw.language].noWorkspaceYet;
    if (rows.length === 1) return lines(...rows);
    return offerInReply(gw, workspaceChoice, message, {
      text: paragraphs(lines(...rows), settingTexts[gw.language].pickWorkspace),
      options: workspaceOptions(gw, message),
      payload: null,
      quiet: true,
    });
  },
};
