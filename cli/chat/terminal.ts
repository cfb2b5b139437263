// Implements the terminal as a channel: it prints messages, and shows a card's buttons as numbers to type.
import { EventEmitter } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Language } from '../../shared/base/catalogue.ts';
import { newId } from '../../shared/base/ids.ts';
import type { Channel, OutgoingFile, Part, Say } from '../../shared/channel-kit/channel.ts';
import { escapeControls } from '../../shared/cli-kit/output.ts';
import { TERMINAL_USER } from '../../shared/config/schema.ts';
import type { Block } from '../../shared/markdown/tree.ts';
import type { Button } from '../../shared/wire/channel.ts';
import { type Choice, createChoiceQueue, rejectButtonOf } from './choices.ts';
import { createHeaderTracker } from './headers.ts';
import * as look from './look.ts';
import { terminalTexts } from './texts.ts';

export interface Screen {
  print(text: string): void;
  /**
   * Shows the running task's progress, or clears it if `blocks` is omitted. Not defined for piped output, which cannot
   * be erased.
   */
  preview?(blocks?: Block[]): void;
  /** Called whenever the active choice may have changed. */
  onChoice?(): void;
}

export const isButtonNumber = (text: string) => /^\s*\d{1,2}\s*$/.test(text);

const chat = { id: TERMINAL_USER, room: false };

function systemUserName() {
  try {
    return userInfo().username;
  } catch {
    // Looking up the user's name throws if they have no entry in /etc/passwd, as in some containers.
    return TERMINAL_USER;
  }
}

export function createTerminal(language: Language, screen: Screen) {
  const texts = terminalTexts[language];
  const sender = { id: TERMINAL_USER, name: systemUserName() };
  const deliveries = new EventEmitter<{ delivered: [] }>();
  const headers = createHeaderTracker();
  const choices = createChoiceQueue<Part>((choice) => printCard(choice));
  /**
   * The latest notice with buttons that came while a request was open, such as the offer for text typed at it. Its
   * numbers follow the request's, so that those keep their meaning, and they last only as long as the request does.
   */
  let sideOffer: (Choice<Part> & { beside: Choice<Part> }) | undefined;
  /** The request that the user left open to ask for something else. */
  let passedOver: Choice<Part> | undefined;
  /** The text of each answered card until its edit comes. An edit that only removes the buttons is not printed. */
  const answeredTexts = new Map<string, Block[]>();
  /** The preview of each running task, by message id, newest last. Previews show no Stop button: Ctrl-C does that. */
  const previews = new Map<string, Block[]>();
  let sendToGateway: Say;

  function setPreview(messageId: string, blocks?: Block[]) {
    previews.delete(messageId);
    if (blocks) previews.set(messageId, blocks);
    const newestPreview = [...previews.values()].at(-1);
    screen.preview?.(newestPreview && headers.withoutRepeatedHeader(newestPreview));
  }

  function printMessage({ blocks }: Part) {
    screen.print(look.renderMessage(headers.forPrinting(blocks)));
  }

  function printCard({ content, buttons }: Choice<Part>, firstNumber?: number) {
    screen.print(look.renderCard(headers.forPrinting(content.blocks), buttons, firstNumber));
  }

  /** Lists the buttons that a number can press now, in the order of their numbers. */
  function numberedButtons() {
    const { current } = choices;
    if (!current) return [];
    const shownChoices = sideOffer?.beside === current ? [current, sideOffer] : [current];
    return shownChoices.flatMap((choice) => choice.buttons.map((button) => ({ choice, button })));
  }

  function showCard(messageId: string, content: Part, buttons: Button[]) {
    const { current } = choices;
    const request = current && current.messageId !== messageId && rejectButtonOf(current) ? current : undefined;
    if (request && content.kind === 'notice' && !rejectButtonOf({ buttons })) {
      sideOffer = { messageId, buttons, content, beside: request };
      return printCard(sideOffer, request.buttons.length + 1);
    }
    choices.offer({ messageId, buttons, content });
    // If an optional card has to wait behind another card, print its text now, since that may be the reply to a command
    // such as /lock. Its buttons are shown when its turn comes.
    const isBehindAnotherCard = choices.current && choices.current.messageId !== messageId;
    if (isBehindAnotherCard && !rejectButtonOf({ buttons })) printMessage(content);
    // The card that the user asked for has to wait, and the one that it waits for may have scrolled away.
    if (request && request === passedOver) {
      passedOver = undefined;
      screen.print(look.dimAndIndent(texts.answerThisFirst));
      printCard(request);
    }
  }

  /**
   * Whether this is a notice whose buttons, such as Undo, would replace those of an unanswered optional card, such as
   * Retry. The user can answer only one card at a time.
   */
  function wouldReplaceOptionalCard(messageId: string, { kind, buttons = [] }: Part) {
    const { current } = choices;
    if (kind !== 'notice' || rejectButtonOf({ buttons }) || !current || current.messageId === messageId) return false;
    return current.content.kind !== 'notice' && !rejectButtonOf(current);
  }

  function deliver(messageId: string, part: Part) {
    if (part.kind === 'preview') {
      setPreview(messageId, part.blocks);
      return messageId;
    }
    if (part.buttons?.length && !wouldReplaceOptionalCard(messageId, part)) showCard(messageId, part, part.buttons);
    else {
      if (!isDeepStrictEqual(answeredTexts.get(messageId), part.blocks)) printMessage(part);
      if (sideOffer?.messageId === messageId) sideOffer = undefined;
      choices.close(messageId);
    }
    answeredTexts.delete(messageId);
    screen.onChoice?.();
    deliveries.emit('delivered');
    return messageId;
  }

  /** Prints a text file. Any other file is saved in a temporary folder. */
  function showFile({ name, mime, bytes }: OutgoingFile) {
    if (mime.startsWith('text/'))
      return screen.print(`${look.dimAndIndent(name)}\n${look.indentText(escapeControls(bytes.toString().trimEnd()))}`);
    const savedPath = join(mkdtempSync(join(tmpdir(), 'caraka-file-')), basename(name).replace(/^\.*$/, 'file'));
    writeFileSync(savedPath, bytes, { mode: 0o600 });
    screen.print(look.dimAndIndent(texts.savedFile(savedPath)));
  }

  const channel: Channel = {
    capabilities: { buttons: true, edit: true, rooms: false, liveThreadNames: false, forgets: true },
    fits: () => true,
    hasLargeScreen: true,
    listen(sayToGateway) {
      sendToGateway = sayToGateway;
    },
    post: async (part) => deliver(newId(), part),
    async edit(messageId, part) {
      deliver(messageId, part);
    },
    async remove(_to, messageId) {
      setPreview(messageId);
      choices.close(messageId);
    },
    async upload(file) {
      showFile(file);
      return newId();
    },
    preview: screen.preview && { pace: () => ({ everyMs: 50 }) },
  };

  async function tap(choice: Choice<Part>, { data }: Button) {
    const { messageId } = choice;
    answeredTexts.set(messageId, choice.content.blocks);
    if (choice === sideOffer) {
      passedOver = sideOffer.beside;
      sideOffer = undefined;
    }
    choices.markAnswered(messageId);
    screen.onChoice?.();
    const { text, refused: wasRefused } = await sendToGateway({ type: 'tap', chat, sender, data });
    if (!wasRefused) return;
    if (text) screen.print(look.dimAndIndent(text));
    choices.close(messageId);
    screen.onChoice?.();
  }

  /** Handles a typed line: a number answers the active choice, and anything else is sent as a message. */
  async function handleTypedLine(text: string) {
    const choice = choices.current;
    if (choice && isButtonNumber(text)) {
      const buttons = numberedButtons();
      const picked = buttons[Number(text) - 1];
      return picked
        ? tap(picked.choice, picked.button)
        : screen.print(look.dimAndIndent(texts.pickNumber(buttons.length)));
    }
    passedOver = choice;
    if (choice && !rejectButtonOf(choice)) choices.close(choice.messageId);
    screen.onChoice?.();
    await sendToGateway({ type: 'message', chat, sender, threads: false, message: newId(), sentAt: Date.now(), text });
  }

  async function rejectOpenRequests() {
    for (const choice of choices.open()) {
      const rejectButton = rejectButtonOf(choice);
      if (rejectButton) await tap(choice, rejectButton);
    }
  }

  return {
    channel,
    choices,
    numberedButtons,
    deliveries,
    enter: handleTypedLine,
    rejectOpenRequests,
    /** Whether this chat has an unfinished task or an undelivered message. */
    async isBusy() {
      const backlogReply = await sendToGateway({ type: 'backlog', chat: chat.id });
      return !backlogReply.refused && backlogReply.count > 0;
    },
  };
}
export type Terminal = ReturnType<typeof createTerminal>;
