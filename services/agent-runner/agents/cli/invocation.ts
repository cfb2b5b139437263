// The command line of one turn, and the way by which its prompt gets there.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../../../shared/base/ids.ts';
import { fillPlaceholders } from '../../../../shared/presets/presets.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { inboxesIn } from '../../workspaces/attachments.ts';
import type { CliSite } from '../spec.ts';
import { createTemplate } from '../template.ts';

/** Linux takes 128 KB in one argument. */
const MAX_ARGUMENT_BYTES = 100_000;
/** A flag, a file of flags, or a subcommand. With a space before it, it is none of them. */
const MISTAKABLE = /^([-+@]|[\w-]+$)/;

export function invocationOf(
  { home, config }: Service,
  site: CliSite,
  prompt: string,
  session: { id: string; resumed: boolean },
) {
  const { cli } = site.preset;
  const layer = site.workspace.projectSettings ? cli.projectSettings : undefined;
  const args = layer?.args ?? cli.args;
  const words = (args.includes('{resume}') ? args : [...args, '{resume}']).flatMap<(typeof args)[number]>((word) =>
    word === '{resume}' ? (session.resumed && cli.resume) || [] : word,
  );

  function inbox() {
    const folder = inboxesIn(home, site.workspace.slug);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  let file: string | undefined;
  function promptFile() {
    file ??= join(inbox(), `${newId()}.md`);
    writeFileSync(file, prompt, { mode: 0o600 });
    return file;
  }

  function fill(name: string, offset: number) {
    if (name === 'session') return session.id;
    if (name === 'inbox') return inbox();
    if (name === 'promptFile') return promptFile();
    if (name !== 'prompt') return fillPlaceholders(`{${name}}`, config.language);
    if (prompt.includes('\0') || Buffer.byteLength(prompt) > MAX_ARGUMENT_BYTES)
      return `Your task is in the file ${promptFile()}. Read all of it, then carry it out.`;
    return offset === 0 && MISTAKABLE.test(prompt) ? ` ${prompt}` : prompt;
  }

  return {
    argv: [site.command, ...createTemplate(site, fill).args(words)],
    env: createTemplate(site, (name) => fillPlaceholders(`{${name}}`)).env({
      NO_COLOR: '1',
      ...cli.env,
      ...layer?.env,
    }),
    input: /\{prompt(File)?\}/.test(JSON.stringify(words)) ? '' : prompt,
    cleanUp: () => file && rmSync(file, { force: true }),
  };
}
