// Recognises a /command in a message and runs it. /help, the chat apps' menus and docs/reference/commands.md are built
// from the same list of commands.

import type { Language } from '../../../../shared/base/catalogue.ts';
import { chatCommand, lines, md, paragraphs, raw } from '../../../../shared/markdown/write.ts';
import type { MenuEntry } from '../../../../shared/wire/channel.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { discardUnusedThread } from '../../core/conversations/threads.ts';
import { isPermitted, personOf } from '../../core/people/access.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { intakeTexts } from './texts.ts';

const COMMAND_WORD = /^\/(\w+)(?:\s+|$)/;
const MAX_RETYPABLE_CHARS = 40;

const commandsOf = (gw: Gateway, argument = '') =>
  gw.modules
    .flatMap((module) => module.commands ?? [])
    .filter(({ isOurs }) => isOurs?.(gw, argument) ?? true)
    .sort((a, b) => Number(!a.everyday) - Number(!b.everyday));

const findCommand = (gw: Gateway, commandName: string, argument?: string) =>
  commandsOf(gw, argument).find(({ name, indonesian, aliases = [] }) =>
    [name, indonesian, ...aliases].includes(commandName.toLowerCase()),
  );

const localizedName = (language: Language, { name, indonesian = name }: Command) =>
  language === 'id' ? indonesian : name;

export const usageOf = (command: Command, language: Language = 'en') =>
  [`/${localizedName(language, command)}`, command.argument].filter(Boolean).join(' ');

/** The command's name stands alone as code, since only then can a channel make it tappable. */
function helpLine({ language }: Gateway, command: Command) {
  const argument = command.argument ? md` ${command.argument}` : '';
  return md`${chatCommand(`/${localizedName(language, command)}`)}${raw(argument)}: ${raw(command.about[language])}`;
}

export const helpCommand: Command = {
  name: 'help',
  aliases: ['start'],
  argument: '[command]',
  about: { en: 'List these commands', id: 'Lihat daftar perintah ini' },
  run(gw, message, argument) {
    const commandToExplain = findCommand(gw, argument.replace('/', ''));
    if (commandToExplain) return helpLine(gw, commandToExplain);
    // If the argument names no command, list all commands. For example, `/start` gets an argument when a link opens the
    // chat.
    const usableCommands = commandsOf(gw).filter(({ needs }) => isPermitted(gw, message, needs ?? 'read'));
    const texts = intakeTexts[gw.language];
    const role = personOf(gw, message)?.role;
    const listOf = (isEveryday: boolean) =>
      usableCommands.filter(({ everyday = false }) => everyday === isEveryday).map((command) => helpLine(gw, command));
    return paragraphs(
      texts.intro,
      (role === 'guest' || role === 'viewer') && texts.roleNotes[role],
      lines(texts.everydayHeading, ...listOf(true)),
      lines(texts.moreHeading, ...listOf(false)),
    );
  },
};

export const menuEntries = (gw: Gateway): MenuEntry[] =>
  commandsOf(gw).map((command) => ({
    name: localizedName(gw.language, command),
    description: command.about[gw.language],
    takesText: Boolean(command.argument),
  }));

/**
 * Returns the Caraka command that the message invokes, if any. An unknown `/word` and a forwarded message are never
 * commands, and neither is a file's caption unless the command takes files: they go to the agent as tasks.
 */
export function findCommandInMessage(gw: Gateway, { text, forwardedFrom, attachments }: Incoming) {
  const [commandWord = '', commandName] = COMMAND_WORD.exec(text) ?? [];
  const command =
    commandName && forwardedFrom === undefined
      ? findCommand(gw, commandName, text.slice(commandWord.length))
      : undefined;
  return attachments?.length && !command?.takesFiles ? undefined : command;
}

function runCommandForReply(gw: Gateway, command: Command, message: Incoming) {
  const texts = intakeTexts[gw.language];
  const argument = message.text.replace(COMMAND_WORD, '').trim();
  if (command.needs && !isPermitted(gw, message, command.needs)) {
    audit(gw, 'command.refused', { actor: authorOf(message) }, { command: command.name });
    return texts.operatorOnly(command.name);
  }
  if (command.argument?.startsWith('<') && !argument && !message.attachments?.length) return helpLine(gw, command);
  if (command.argument || !argument) return command.run(gw, message, argument);
  if (command.neverWaits)
    return paragraphs(command.run(gw, message, ''), conversationTexts[gw.language].wordsUnused(command.name));
  return paragraphs(texts.takesNoArgument(command.name), helpLine(gw, command));
}

export function runCommand(gw: Gateway, command: Command, message: Incoming) {
  const reply = runCommandForReply(gw, command, message);
  if (!reply) return;
  // If the app created a thread just for this command, delete the thread. Keep it if the message is long, since
  // deleting the thread would lose the user's text.
  notify(gw, message.text.length > MAX_RETYPABLE_CHARS ? message : discardUnusedThread(gw, message), reply);
}
