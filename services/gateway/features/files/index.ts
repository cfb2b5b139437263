// The files feature sends a workspace's files to the chat. The runner reads them and decides what may be sent.

import { splitWorkspace } from '../../core/addressing/at-name.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import type { Command } from '../../core/conversations/command.ts';
import { showResult } from '../../core/conversations/messages.ts';
import type { Module } from '../../kernel/context.ts';
import { entryChoice, offerEntries, requestFile } from './browse.ts';
import { ignoredFileChoice, offerIgnoredFile } from './ignored.ts';
import { mediaChoice, offerMedia, withoutMediaPrefixes } from './media.ts';

const requestFromCurrentWorkspace = inWorkspace((gw, message, path, workspace) =>
  requestFile(gw, message, message.sender.id, workspace, path),
);

const fileCommand: Command = {
  name: 'file',
  everyday: true,
  argument: '[name]',
  about: {
    en: 'Get a file by its name or path, or list a folder',
    id: 'Ambil berkas menurut nama atau path, atau lihat isi folder',
  },
  run(gw, message, argument) {
    const { named, rest } = splitWorkspace(gw, message, argument);
    return named
      ? requestFile(gw, message, message.sender.id, named, rest)
      : requestFromCurrentWorkspace(gw, message, argument);
  },
};

export const files: Module = {
  commands: [fileCommand],
  choices: [mediaChoice, entryChoice, ignoredFileChoice],
  results: {
    export(gw, result, job) {
      const {
        order: { workspace },
        place,
      } = job;
      if (result.type === 'ignored' && place) offerIgnoredFile(gw, { workspace, path: result.path, place });
      else if (result.type === 'entries') offerEntries(gw, result, job);
      else showResult(gw, result, { place });
    },
  },
  editAnswer: withoutMediaPrefixes,
  onRunEnded(gw, run, _state, report) {
    if (report) offerMedia(gw, run, report);
  },
};
