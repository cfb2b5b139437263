// The files feature sends a workspace's files to the chat. The runner reads them and decides what may be sent.

import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import type { Command } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { showResult } from '../../core/conversations/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Module } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import { ignoredFileChoice, offerIgnoredFile } from './ignored.ts';
import { mediaChoice, offerMedia } from './media.ts';

const fileCommand: Command = {
  name: 'file',
  argument: '<path>',
  about: { en: 'Get a file from the workspace', id: 'Ambil berkas dari workspace' },
  run: inWorkspace((gw, message, path, workspace) => {
    audit(gw, 'file.requested', { actor: authorOf(message) }, { workspace, path });
    orderAnyRunner(gw, { type: 'export', workspace, path }, { place: message });
    return undefined;
  }),
};

export const files: Module = {
  commands: [fileCommand],
  choices: [mediaChoice, ignoredFileChoice],
  results: {
    export(gw, result, { order: { workspace }, place }) {
      if (result.type === 'ignored' && place) offerIgnoredFile(gw, { workspace, path: result.path, place });
      else showResult(gw, result, { place });
    },
  },
  onRunEnded(gw, run, _state, report) {
    if (report) offerMedia(gw, run, report.answer);
  },
};
