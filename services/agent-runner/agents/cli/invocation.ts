// Builds the command line for one turn, and passes the prompt as an argument, a file or standard input.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../../../shared/base/ids.ts';
import { fillPlaceholders } from '../../../../shared/presets/presets.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { PHONE_NOTE } from '../../project/phone-note.ts';
import { workspaceAttachmentsOf } from '../../workspaces/attachments.ts';
import type { CliSpec } from '../spec.ts';
import { createTemplate } from '../template.ts';

/** Linux limits one argument to 128 KB. */
const MAX_ARGUMENT_BYTES = 100_000;
/**
 * Matches a prompt that the agent could mistake for a flag, an `@file` of flags or a subcommand. Such a prompt is
 * passed with a leading space.
 */
const LOOKS_LIKE_OPTION = /^([-+@]|[\w-]+$)/;

export function buildInvocation(
  { home, config }: Service,
  spec: CliSpec,
  task: string,
  session: { id: string; resumed: boolean },
) {
  const { cli, phoneNote } = spec.preset;
  // The agent would read a note after a slash command as that command's arguments.
  const prompt = phoneNote && !session.resumed && !task.startsWith('/') ? `${task}\n\n${PHONE_NOTE}` : task;
  const overrides = spec.workspace.projectSettings ? cli.projectSettings : undefined;
  const args = overrides?.args ?? cli.args;
  const resumeArgs = session.resumed ? (cli.resume ?? []) : [];
  const argTemplates = (args.includes('{resume}') ? args : [...args, '{resume}']).flatMap<(typeof args)[number]>(
    (word) => (word === '{resume}' ? resumeArgs : word),
  );

  function ensureAttachmentFolder() {
    const folder = workspaceAttachmentsOf(home, spec.workspace.slug);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  let promptFilePath: string | undefined;
  function writePromptFile() {
    promptFilePath ??= join(ensureAttachmentFolder(), `${newId()}.md`);
    writeFileSync(promptFilePath, prompt, { mode: 0o600 });
    return promptFilePath;
  }

  function placeholderValue(name: string, offset: number) {
    if (name === 'session') return session.id;
    if (name === 'inbox') return ensureAttachmentFolder();
    if (name === 'promptFile') return writePromptFile();
    if (name !== 'prompt') return fillPlaceholders(`{${name}}`, config.language);
    if (prompt.includes('\0') || Buffer.byteLength(prompt) > MAX_ARGUMENT_BYTES)
      return `Your task is in the file ${writePromptFile()}. Read all of it, then carry it out.`;
    return offset === 0 && LOOKS_LIKE_OPTION.test(prompt) ? ` ${prompt}` : prompt;
  }

  return {
    argv: [spec.command, ...createTemplate(spec, placeholderValue).args(argTemplates)],
    env: createTemplate(spec, (name) => fillPlaceholders(`{${name}}`)).env({
      NO_COLOR: '1',
      ...cli.env,
      ...overrides?.env,
    }),
    input: /\{prompt(File)?\}/.test(JSON.stringify(argTemplates)) ? '' : prompt,
    cleanUp() {
      if (promptFilePath) rmSync(promptFilePath, { force: true });
    },
  };
}
