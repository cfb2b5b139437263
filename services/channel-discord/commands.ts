// Slash commands: one for each chat command, and /task, which needs no mention.
import {
  type APIChatInputApplicationCommandInteraction,
  type APIUser,
  ApplicationIntegrationType,
  InteractionContextType,
  ApplicationCommandOptionType as OptionType,
  type RESTPutAPIApplicationCommandsJSONBody,
} from '@discordjs/core/http-only';
import { shorten } from '../../shared/markdown/write.ts';
import type { MenuEntry } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { attachmentOf, type MessageFields, senderOf } from './incoming.ts';
import { creationTimeOf } from './state.ts';

const TASK_COMMAND = 'task';
const MAX_DESCRIPTION_CHARS = 100;
/**
 * A slash command has no message, so it gets a made-up message id with this prefix. A thread cannot be attached to such
 * an id.
 */
export const SLASH_MESSAGE_ID_PREFIX = 'slash/';

export async function registerCommands({ api, settings, texts, commandIds }: Bot, entries: MenuEntry[]) {
  const commands: RESTPutAPIApplicationCommandsJSONBody = [
    {
      name: TASK_COMMAND,
      description: texts.slash.task,
      options: [
        { type: OptionType.String, name: 'text', description: texts.slash.taskText, required: true },
        { type: OptionType.Attachment, name: 'file', description: texts.slash.taskFile },
      ],
    },
    ...entries.map(({ name, description, takesText }) => ({
      name,
      description: shorten(description, MAX_DESCRIPTION_CHARS),
      options: takesText ? [{ type: OptionType.String as const, name: 'text', description: texts.slash.argument }] : [],
    })),
  ];
  const whereAvailable = {
    contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
    integration_types: [ApplicationIntegrationType.GuildInstall],
  };
  const registeredCommands = await api.applicationCommands.bulkOverwriteGlobalCommands(
    settings.appId,
    commands.map((command) => ({ ...command, ...whereAvailable })),
  );
  for (const { name, id } of registeredCommands) commandIds.set(`/${name}`, id);
}

export function readCommand({ id, data }: APIChatInputApplicationCommandInteraction, user: APIUser): MessageFields {
  const argument = data.options?.find((option) => option.type === OptionType.String)?.value ?? '';
  const files = Object.values(data.resolved?.attachments ?? {});
  return {
    sender: senderOf(user),
    message: SLASH_MESSAGE_ID_PREFIX + id,
    sentAt: creationTimeOf(id),
    text: data.name === TASK_COMMAND ? argument : `/${data.name} ${argument}`.trimEnd(),
    attachments: files.length ? files.map((file) => attachmentOf(file)) : undefined,
  };
}
