// Recognises and runs the features' commands. /help, the platforms' menus and docs/commands.md list the same ones.

import type { Language } from '../../../../shared/base/catalogue.ts';
import { code, lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import type { MenuEntry } from '../../../../shared/wire/channel.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { discardUnusedThread } from '../../core/conversations/threads.ts';
import { isOperator } from '../../core/people/access.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { intakeTexts } from './texts.ts';

const COMMAND_WORD = /^\/(\w+)(?:\s+|$)/;
const MAX_RETYPABLE_CHARS = 40;

const commandsOf = (gw: Gateway) => gw.modules.flatMap((module) => module.commands ?? []);

const findCommand = (gw: Gateway, word: string) =>
  commandsOf(gw).find(({ name, indonesian, aliases = [] }) =>
    [name, indonesian, ...aliases].includes(word.toLowerCase()),
  );

const localizedName = (language: Language, { name, indonesian = name }: Command) =>
  language === 'id' ? indonesian : name;

export const usageOf = (command: Command, language: Language = 'en') =>
  [`/${localizedName(language, command)}`, command.argument].filter(Boolean).join(' ');

const helpLine = (gw: Gateway, command: Command) =>
  md`${code(usageOf(command, gw.language))}: ${command.about[gw.language]}`;

export const helpCommand: Command = {
  name: 'help',
  aliases: ['start'],
  argument: '[command]',
  about: { en: 'List these commands', id: 'Lihat daftar perintah ini' },
  run(gw, { channel, sender }, argument) {
    const askedCommand = findCommand(gw, argument.replace('/', ''));
    if (askedCommand) return helpLine(gw, askedCommand);
    // An argument that is not a command's name is ignored. For example, `/start` has one when a link opened the chat.
    const usableCommands = commandsOf(gw).filter(
      (command) => !command.operatorOnly || isOperator(gw, channel, sender.id),
    );
    return paragraphs(
      intakeTexts[gw.language].intro,
      lines(...usableCommands.map((command) => `- ${helpLine(gw, command)}`)),
    );
  },
};

export const menuEntries = (gw: Gateway): MenuEntry[] =>
  commandsOf(gw).map((command) => ({
    name: localizedName(gw.language, command),
    description: command.about[gw.language],
    takesText: Boolean(command.argument),
  }));

/** The command that the message calls, if any. An unknown `/word`, a forward and a caption are all tasks. */
export function commandIn(gw: Gateway, { text, forwardedFrom, attachments }: Incoming) {
  const word = COMMAND_WORD.exec(text)?.[1];
  return word && forwardedFrom === undefined && !attachments?.length ? findCommand(gw, word) : undefined;
}

function replyTo(gw: Gateway, command: Command, message: Incoming) {
  const texts = intakeTexts[gw.language];
  const argument = message.text.replace(COMMAND_WORD, '').trim();
  if (command.operatorOnly && !isOperator(gw, message.channel, message.sender.id)) {
    audit(gw, 'command.refused', { actor: authorOf(message) }, { command: command.name });
    return texts.operatorOnly(command.name);
  }
  if (command.argument?.startsWith('<') && !argument) return helpLine(gw, command);
  if (command.argument || !argument) return command.run(gw, message, argument);
  if (command.neverWaits)
    return paragraphs(command.run(gw, message, ''), conversationTexts[gw.language].wordsUnused(command.name));
  return paragraphs(texts.takesNoArgument(command.name), helpLine(gw, command));
}

export function runCommand(gw: Gateway, command: Command, message: Incoming) {
  const reply = replyTo(gw, command, message);
  if (!reply) return;
  // If the app made a thread for this command, delete it, unless the message would be tedious to type again.
  notify(gw, message.text.length > MAX_RETYPABLE_CHARS ? message : discardUnusedThread(gw, message), reply);
}
