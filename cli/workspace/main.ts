import { CHANNELS } from '../../services/channels.ts';
import { editConfig } from '../../shared/cli-kit/config-file.ts';
import { Cancelled, mayPromptUser, openDialog } from '../../shared/cli-kit/dialog.ts';
import { parseSetting } from '../../shared/cli-kit/flags.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { columns, escapeControls, print, printError } from '../../shared/cli-kit/output.ts';
import { withTilde } from '../../shared/cli-kit/paths.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, EXIT_INTERRUPTED, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { isFolder, loadConfig } from '../../shared/config/load.ts';
import { Workspace } from '../../shared/config/schema.ts';
import { enrolledMachines } from '../../shared/wire/enrolment.ts';
import { runningTexts } from '../bridge/texts.ts';
import { chooseAgent, offerAdapter } from '../init/agent.ts';
import { chooseSandbox } from '../init/sandbox.ts';
import { chooseWorkspace } from '../init/workspace.ts';
import { workspaceTexts } from './texts.ts';

const findWorkspaceIndex = (workspaces: Workspace[], nameArgument: string) =>
  workspaces.findIndex(({ slug }) => slug.toLowerCase() === nameArgument.replace(/^@/, '').toLowerCase());

function exitIfCancelled({ language }: Context, error: unknown) {
  if (!(error instanceof Cancelled)) throw error;
  printError(workspaceTexts[language].stopped);
  process.exitCode = EXIT_INTERRUPTED;
}

async function addWorkspace(
  context: Context,
  folder: string,
  options: { name?: string; agent?: string; install?: boolean; sandbox?: boolean; input?: boolean },
) {
  const { home, language } = context;
  const texts = workspaceTexts[language];
  const edit = editConfig(home, CHANNELS);
  const { workspaces } = edit.before;
  const flags = { ...options, workspace: folder };
  const dialog = openDialog(mayPromptUser(options), language);
  const setup = { ...context, flags, dialog, config: edit.before, isNew: edit.isNew };
  const chosenFolder = await chooseWorkspace(setup);
  if (!chosenFolder) throw new Refusal(initTexts[language].workspace.needed);
  if (chosenFolder.known) throw new Refusal(texts.known(chosenFolder.path, chosenFolder.known.slug));
  const slug = parseSetting(
    '--name',
    options.name?.replace(/^@/, '') ?? chosenFolder.slug,
    Workspace.shape.slug,
    language,
  );
  if (findWorkspaceIndex(workspaces, slug) >= 0) throw new Refusal(texts.taken(slug));
  const agent = await chooseAgent(setup, workspaces[0]?.agent);
  const sandbox = await chooseSandbox(setup, { path: chosenFolder.path, agent });
  const adapterChange = await offerAdapter(setup, agent);
  const path = withTilde(chosenFolder.path);
  edit.putWorkspace({ slug, path, agent, sandbox });
  edit.save();
  dialog.done(initTexts[language].workspace.chosen(slug, escapeControls(path), agent, sandbox));
  await adapterChange.afterwards?.();
}

function listWorkspaces({ home, language }: Context, { json = false }) {
  const workspaces = loadConfig(home, CHANNELS).workspaces.map((entry) => ({ ...entry, exists: isFolder(entry.path) }));
  if (json) return print(JSON.stringify(workspaces, null, 2));
  if (!workspaces.length) return print(expandCommands(workspaceTexts[language].none));
  const missingSuffix = ` (${workspaceTexts[language].missing})`;
  const rows = workspaces.map(({ slug, agent, path, exists }) => [
    slug,
    agent,
    escapeControls(path) + (exists ? '' : missingSuffix),
  ]);
  const table = [runningTexts[language].workspaceColumns, ...rows];
  print(columns(table).join('\n'));
}

function removeWorkspace(context: Context, nameArgument: string) {
  const texts = workspaceTexts[context.language];
  const { workspaces } = loadConfig(context.home, CHANNELS);
  const workspaceIndex = findWorkspaceIndex(workspaces, nameArgument);
  const workspace = workspaces[workspaceIndex];
  if (!workspaces.length) throw new Refusal(texts.none);
  if (!workspace) throw new Refusal(texts.unknown(nameArgument, workspaces.map(({ slug }) => slug).join(', ')));
  // A joined machine has an enrolment too, and like its gateway it can do without a workspace.
  if (workspaces.length === 1 && !enrolledMachines(context.home).length) throw new Refusal(texts.last(workspace.slug));
  const configEdit = editConfig(context.home, CHANNELS);
  configEdit.removeWorkspace(workspaceIndex);
  configEdit.save();
  print(texts.removed(workspace.slug, escapeControls(workspace.path)));
}

export const defineVerb: Verb = (command, context) => {
  const { language } = context;
  const { help } = workspaceTexts[language];
  const flagHelp = initTexts[language].flags;
  command
    .command('add <folder>')
    .description(help.add)
    .option('--name <slug>', help.name)
    .option('--agent <preset>', help.agent)
    .option('--install', flagHelp.install)
    .option('--sandbox', flagHelp.sandbox)
    .option('--no-sandbox', flagHelp.noSandbox)
    .option('--no-input', flagHelp.noInput)
    .examples('caraka workspace add .', 'caraka workspace add ~/dev/blog --name notes --sandbox')
    .action((folder, options) =>
      addWorkspace(context, folder, options).catch((error) => exitIfCancelled(context, error)),
    );
  command
    .command('list', { isDefault: true })
    .description(help.list)
    .option('--json', cliTexts[language].json)
    .examples('caraka workspace list --json')
    .action((options) => listWorkspaces(context, options));
  command
    .command('remove <name>')
    .description(help.remove)
    .examples('caraka workspace remove blog')
    .action((name) => removeWorkspace(context, name));
  command.examples('caraka workspace add ~/dev/blog', 'caraka workspace list', 'caraka workspace remove blog');
};
