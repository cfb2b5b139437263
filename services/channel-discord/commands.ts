// Slash commands: one for each chat command, and /task, which needs no mention.
import {
  type APIChatInputApplicationCommandInteraction,
  type APIUser,
  ApplicationIntegrationType,
  InteractionContextType,
  ApplicationCommandOptionType as Option,
  type RESTPutAPIApplicationCommandsJSONBody,
} from '@discordjs/core/http-only';
import { shorten } from '../../shared/markdown/write.ts';
import type { MenuEntry } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { attachmentOf, type MessageFields, senderOf } from './incoming.ts';
import { timeOf } from './state.ts';

const TASK = 'task';
const MAX_DESCRIPTION_CHARS = 100;
/** Begins the message id of a slash command. No such message exists in the chat, so no thread can start from it. */
export const SLASH_PREFIX = 'slash/';

export async function registerCommands({ api, settings, texts }: Bot, entries: MenuEntry[]) {
  const commands: RESTPutAPIApplicationCommandsJSONBody = [
    {
      name: TASK,
      description: texts.slash.task,
      options: [
        { type: Option.String, name: 'text', description: texts.slash.taskText, required: true },
        { type: Option.Attachment, name: 'file', description: texts.slash.taskFile },
      ],
    },
    ...entries.map(({ name, description, takesText }) => ({
      name,
      description: shorten(description, MAX_DESCRIPTION_CHARS),
      options: takesText ? [{ type: Option.String as const, name: 'text', description: texts.slash.argument }] : [],
    })),
  ];
  const where = {
    contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
    integration_types: [ApplicationIntegrationType.GuildInstall],
  };
  await api.applicationCommands.bulkOverwriteGlobalCommands(
    settings.appId,
    commands.map((command) => ({ ...command, ...where })),
  );
}

export function readCommand({ id, data }: APIChatInputApplicationCommandInteraction, user: APIUser): MessageFields {
  const argument = data.options?.find((option) => option.type === Option.String)?.value ?? '';
  const files = Object.values(data.resolved?.attachments ?? {});
  return {
    sender: senderOf(user),
    message: SLASH_PREFIX + id,
    sentAt: timeOf(id),
    text: data.name === TASK ? argument : `/${data.name} ${argument}`.trimEnd(),
    attachments: files.length ? files.map((file) => attachmentOf(file)) : undefined,
  };
}
