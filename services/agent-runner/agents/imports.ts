// Some agents cannot be kept from sending the model whatever their instruction files import with `@`.
// Each such file is therefore decided like a read, before the agent gets the chance.
import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Language } from '../../../shared/base/catalogue.ts';
import { newId } from '../../../shared/base/ids.ts';
import { filesAt, isFile, projectFolders } from '../../../shared/presets/overrides.ts';
import { within } from '../assess/paths.ts';
import type { Turn } from './agent.ts';
import { importsIn } from './mentions.ts';
import type { Site } from './spec.ts';
import { agentTexts } from './texts.ts';

const MAX_BYTES = 1024 * 1024;

function instructionFilesOf(site: Site) {
  if (site.route === 'cli') return site.preset.cli.importsFrom;
  const { importsFrom, projectSettings } = site.preset.acp;
  return (site.workspace.projectSettings && projectSettings?.importsFrom) || importsFrom;
}

/** What `file` brings in: its target if it is a link, and the files that it names. */
function importsOf(file: string) {
  const target = lstatSync(file).isSymbolicLink() ? [realpathSync(file)] : [];
  const text = statSync(file).size > MAX_BYTES ? '' : readFileSync(file, 'utf8');
  return [...target, ...importsIn(text, dirname(file)).filter(isFile)];
}

/** One session's. */
export class ImportGuard {
  private readonly allowed = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly language: Language,
  ) {}

  /** Before a prompt. Resolves with whether it may be sent. */
  beforePrompt = (turn: Turn | undefined) => this.clear(turn, () => projectFolders(this.site.workspace.path));

  /** Before a tool call, since an agent loads a folder's instructions when it first touches a path in there. */
  beforeCall(turn: Turn | undefined, paths: string[]) {
    const workspace = this.site.workspace.path;
    const foldersTo = (path: string): string[] => (within(workspace, path) ? [path, ...foldersTo(dirname(path))] : []);
    return this.clear(turn, () => paths.flatMap((path) => foldersTo(resolve(workspace, path))));
  }

  private async clear(turn: Turn | undefined, folders: () => string[]) {
    const names = instructionFilesOf(this.site);
    const files = new Set(names.flatMap((name) => folders().flatMap((folder) => filesAt(resolve(folder, name)))));
    // The loop also visits the files that it adds, since an imported file can import others.
    for (const file of files) {
      for (const imported of importsOf(file)) {
        if (!(await this.permit(turn, file, imported))) return false;
        files.add(imported);
      }
    }
    return true;
  }

  private async permit(turn: Turn | undefined, file: string, path: string) {
    if (this.allowed.has(path)) return true;
    const { workspace, preset } = this.site;
    const texts = agentTexts[this.language];
    const [from, imported] = [relative(workspace.path, file), relative(workspace.path, path)];
    const call = { toolCallId: newId(), kind: 'read', title: texts.imports(from, imported), locations: [{ path }] };
    const decision = await turn?.permit(call, new AbortController().signal);
    if (decision === 'reject') turn?.warn(texts.importRejected(preset.name, from, imported));
    if (decision !== 'allow') return false;
    turn?.toolCall({ toolCallId: call.toolCallId, status: 'completed' });
    this.allowed.add(path);
    return true;
  }
}
