// Every chat command. /help, the platforms' menus and docs/commands.md all come from this table.

import { code, lines, md, paragraphs, raw } from '../../../shared/markdown/write.ts';
import type { Language } from '../../../shared/texts/catalogue.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import type { MenuEntry } from '../../../shared/wire/channel.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { showForkCard } from '../forks/card.ts';
import { startFork } from '../forks/open.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator } from '../intake/access.ts';
import type { Incoming } from '../intake/message.ts';
import { leaveInInbox } from '../mcp/inbox.ts';
import { notify } from '../outbox/outbox.ts';
import { chooseSetting, listAgentCommands, showUsage, switchAgent } from './agent.ts';
import type { Handler } from './command.ts';
import { cron } from './cron.ts';
import { handOff, resume } from './desk.ts';
import { sendDiff, sendFile } from './files.ts';
import { listGroups } from './groups.ts';
import { forget, listMemory, remember } from './memory.ts';
import { listQueue, retryLast, steerTurn, stop } from './runs.ts';
import { closeSession, listSessions, listWorkspaces, newSession } from './sessions.ts';
import { showStatus } from './status.ts';
import { listGrants, lock, offerWindow } from './trust.ts';

export interface Command {
  name: keyof typeof commandTexts.en.about;
  /** The name that Indonesian menus show. Both names work in either language. */
  indonesian?: string;
  aliases?: string[];
  /** In angle brackets if it must be given. */
  argument?: string;
  operatorOnly?: boolean;
  /** Not held back by the rate limit. */
  neverWaits?: boolean;
  /** Like a task, it is confirmed first if it arrives late. */
  startsWork?: boolean;
  /** It may open a session, so it keeps a thread that the chat app has made for it. */
  opensSession?: boolean;
  run: Handler;
}

export const COMMANDS: Command[] = [
  { name: 'new', argument: '[@workspace] [title]', opensSession: true, run: newSession },
  { name: 'stop', argument: '[@workspace]', neverWaits: true, run: stop },
  { name: 'status', run: showStatus },
  { name: 'steer', argument: '<text>', startsWork: true, run: steerTurn },
  { name: 'retry', startsWork: true, run: retryLast },
  { name: 'queue', run: listQueue },
  { name: 'fork', argument: '<task>', startsWork: true, opensSession: true, run: startFork },
  { name: 'merge', run: showForkCard },
  { name: 'diff', argument: '[commit]', run: sendDiff },
  { name: 'file', argument: '<path>', run: sendFile },
  { name: 'sessions', run: listSessions },
  { name: 'close', run: closeSession },
  { name: 'resume', operatorOnly: true, run: resume },
  { name: 'handoff', run: handOff },
  { name: 'ws', argument: '[name]', run: listWorkspaces },
  { name: 'model', argument: '[name]', run: chooseSetting('model') },
  { name: 'mode', argument: '[name]', operatorOnly: true, run: chooseSetting('mode') },
  { name: 'switch', argument: '<preset>', operatorOnly: true, run: switchAgent },
  { name: 'commands', run: listAgentCommands },
  { name: 'usage', run: showUsage },
  { name: 'yolo', argument: '<duration>', operatorOnly: true, run: offerWindow },
  { name: 'lock', neverWaits: true, run: lock },
  { name: 'grants', run: listGrants },
  { name: 'groups', operatorOnly: true, run: listGroups },
  { name: 'remember', indonesian: 'ingat', argument: '<note>', run: remember },
  { name: 'forget', indonesian: 'lupakan', argument: '<number>', run: forget },
  { name: 'memory', indonesian: 'memori', argument: '[words]', run: listMemory },
  { name: 'cron', argument: '[add|list|remove]', operatorOnly: true, run: cron },
  { name: 'inbox', argument: '<text>', operatorOnly: true, run: leaveInInbox },
  { name: 'help', argument: '[command]', aliases: ['start'], run: help },
];

const nameIn = (language: Language, { name, indonesian = name }: Command) => (language === 'id' ? indonesian : name);

export const usageOf = (command: Command, language: Language = 'en') =>
  [`/${nameIn(language, command)}`, command.argument].filter(Boolean).join(' ');

const describe = (gw: Gateway, command: Command) =>
  md`${code(usageOf(command, gw.language))}: ${commandTexts[gw.language].about[command.name]}`;

const findCommand = (word: string) =>
  COMMANDS.find(({ name, indonesian, aliases = [] }) => [name, indonesian, ...aliases].includes(word.toLowerCase()));

/** An argument that names no command gets the whole list: `/start` has one when a link opened the chat. */
function help(gw: Gateway, { channel, sender }: Incoming, argument: string) {
  const asked = findCommand(argument.replace('/', ''));
  if (asked) return describe(gw, asked);
  const usable = COMMANDS.filter((command) => !command.operatorOnly || isOperator(gw, channel, sender.id));
  return paragraphs(
    commandTexts[gw.language].intro,
    lines(...usable.map((command) => md`- ${raw(describe(gw, command))}`)),
  );
}

export const menu = (gw: Gateway): MenuEntry[] =>
  COMMANDS.map((command) => ({
    name: nameIn(gw.language, command),
    description: commandTexts[gw.language].about[command.name],
    takesText: Boolean(command.argument),
  }));

const COMMAND = /^\/(\w+)(?:\s+|$)/;

/** Text that only looks like a command, a forward or a caption is a task. */
export function commandIn({ text, forwardedFrom, attachments }: Incoming) {
  if (forwardedFrom !== undefined || attachments?.length) return undefined;
  return findCommand(COMMAND.exec(text)?.[1] ?? '');
}

function replyTo(gw: Gateway, command: Command, message: Incoming) {
  const texts = commandTexts[gw.language];
  const { channel, sender, text } = message;
  const argument = text.replace(COMMAND, '').trim();
  if (command.operatorOnly && !isOperator(gw, channel, sender.id)) {
    audit(gw, 'command.refused', { actor: authorOf(message) }, { command: command.name });
    return texts.operatorOnly(command.name);
  }
  if (command.argument?.startsWith('<') && !argument) return describe(gw, command);
  if (command.argument || !argument) return command.run(gw, message, argument);
  // A command that only makes things safer is obeyed whatever follows it.
  if (command.neverWaits) return paragraphs(command.run(gw, message, ''), texts.wordsUnused(command.name));
  return paragraphs(texts.takesNoArgument(command.name), describe(gw, command));
}

export function runCommand(gw: Gateway, command: Command, message: Incoming) {
  const reply = replyTo(gw, command, message);
  if (reply) notify(gw, message, reply);
}
