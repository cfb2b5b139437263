// The terminal as a channel: messages are printed, and buttons become numbers.
import { EventEmitter } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { basename, join } from 'node:path';
import type { Language } from '../../shared/base/catalogue.ts';
import { newId } from '../../shared/base/ids.ts';
import type { Channel, Part, Say } from '../../shared/channel-kit/channel.ts';
import { escapeControls } from '../../shared/cli-kit/output.ts';
import { TERMINAL_USER } from '../../shared/config/schema.ts';
import type { Block } from '../../shared/markdown/tree.ts';
import type { Button } from '../../shared/wire/channel.ts';
import type { SpoolFile } from '../../shared/wire/values.ts';
import { createChoices, rejectButtonOf } from './choices.ts';
import { createHeaders } from './headers.ts';
import * as look from './look.ts';
import { terminalTexts } from './texts.ts';

export interface Screen {
  print(text: string): void;
  /** Shows work in progress, or clears it if called with nothing. Absent when output cannot be erased, as in a pipe. */
  preview?(blocks?: Block[]): void;
  /** Called whenever the active choice may have changed. */
  onChoice?(): void;
}

export const isNumber = (text: string) => /^\s*\d{1,2}\s*$/.test(text);

const chat = { id: TERMINAL_USER, room: false };

function systemUserName() {
  try {
    return userInfo().username;
  } catch {
    // In a container, the user may have no entry in /etc/passwd.
    return TERMINAL_USER;
  }
}

export function createTerminal(language: Language, screen: Screen) {
  const texts = terminalTexts[language];
  const sender = { id: TERMINAL_USER, name: systemUserName() };
  const deliveries = new EventEmitter<{ delivered: [] }>();
  const headers = createHeaders();
  const choices = createChoices<Part>(({ content, buttons }) =>
    screen.print(look.card(headers.forPrinting(content.blocks), buttons)),
  );
  /** The preview of each running task, by message id, newest last. Previews show no Stop button: Ctrl-C does that. */
  const previews = new Map<string, Block[]>();
  let say: Say;

  function setPreview(message: string, blocks?: Block[]) {
    previews.delete(message);
    if (blocks) previews.set(message, blocks);
    const newestPreview = [...previews.values()].at(-1);
    screen.preview?.(newestPreview && headers.withoutRepeatedHeader(newestPreview));
  }

  function deliver(message: string, part: Part) {
    if (part.kind === 'preview') {
      setPreview(message, part.blocks);
      return message;
    }
    if (part.buttons?.length) choices.offer({ message, buttons: part.buttons, content: part });
    else {
      screen.print(look.message(headers.forPrinting(part.blocks)));
      choices.close(message);
    }
    screen.onChoice?.();
    deliveries.emit('delivered');
    return message;
  }

  /** Prints a text file. Any other file is copied to a temporary folder, because the spool will be cleared. */
  function showFile({ path, name, mime }: SpoolFile) {
    if (mime.startsWith('text/'))
      return screen.print(
        `${look.dimmed(name)}\n${look.indented(escapeControls(readFileSync(path, 'utf8').trimEnd()))}`,
      );
    const savedPath = join(mkdtempSync(join(tmpdir(), 'caraka-file-')), basename(name).replace(/^\.*$/, 'file'));
    copyFileSync(path, savedPath);
    screen.print(look.dimmed(texts.savedFile(savedPath)));
  }

  const channel: Channel = {
    capabilities: { buttons: true, edit: true, rooms: false, liveThreadNames: false, forgets: true },
    fits: () => true,
    listen(sayToGateway) {
      say = sayToGateway;
    },
    post: async (part) => deliver(newId(), part),
    async edit(message, part) {
      deliver(message, part);
    },
    async remove(_to, message) {
      setPreview(message);
      choices.close(message);
    },
    async upload(file) {
      showFile(file);
      return newId();
    },
    preview: screen.preview && { pace: () => ({ everyMs: 50 }) },
  };

  async function tap(message: string, { data }: Button) {
    choices.markAnswered(message);
    screen.onChoice?.();
    const { text, refused } = await say({ type: 'tap', chat, sender, data });
    if (!refused) return;
    if (text) screen.print(look.dimmed(text));
    choices.close(message);
    screen.onChoice?.();
  }

  /** Handles a typed line: a number answers the active choice, and anything else is sent as a message. */
  async function enter(text: string) {
    const choice = choices.current;
    if (choice && isNumber(text)) {
      const button = choice.buttons[Number(text) - 1];
      return button ? tap(choice.message, button) : screen.print(look.dimmed(texts.pickNumber(choice.buttons.length)));
    }
    if (choice && !rejectButtonOf(choice)) choices.close(choice.message);
    screen.onChoice?.();
    await say({ type: 'message', chat, sender, threads: false, message: newId(), sentAt: Date.now(), text });
  }

  async function rejectOpenRequests() {
    for (const choice of choices.open()) {
      const rejectButton = rejectButtonOf(choice);
      if (rejectButton) await tap(choice.message, rejectButton);
    }
  }

  return {
    channel,
    choices,
    deliveries,
    enter,
    rejectOpenRequests,
    /** Whether this chat has an unfinished task or an undelivered message. */
    async isBusy() {
      const reply = await say({ type: 'backlog', chat: chat.id });
      return !reply.refused && reply.count > 0;
    },
  };
}
export type Terminal = ReturnType<typeof createTerminal>;
