// Some agents always send the model the files that their instruction files import with `@`. So each imported file goes
// through approval as a read, before the agent can load it.
import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Language } from '../../../shared/base/catalogue.ts';
import { newId } from '../../../shared/base/ids.ts';
import { filesAt, isFile, projectFolders } from '../../../shared/presets/overrides.ts';
import { relativeIfInside } from '../assess/paths.ts';
import type { Turn } from './agent.ts';
import { importsIn } from './mentions.ts';
import type { AgentSpec } from './spec.ts';
import { agentTexts } from './texts.ts';

const MAX_BYTES = 1024 * 1024;

function instructionFilesOf(spec: AgentSpec) {
  if (spec.route === 'cli') return spec.preset.cli.importsFrom;
  const { importsFrom, projectSettings } = spec.preset.acp;
  return (spec.workspace.projectSettings && projectSettings?.importsFrom) || importsFrom;
}

/** The files that `file` pulls in: its target if it is a symlink, and its `@` imports. */
function importsOf(file: string) {
  const target = lstatSync(file).isSymbolicLink() ? [realpathSync(file)] : [];
  const text = statSync(file).size > MAX_BYTES ? '' : readFileSync(file, 'utf8');
  return [...target, ...importsIn(text, dirname(file)).filter(isFile)];
}

/** Checks the imports for one session, and remembers those that were allowed. */
export class ImportGuard {
  private readonly allowed = new Set<string>();

  constructor(
    private readonly spec: AgentSpec,
    private readonly language: Language,
  ) {}

  /** Checks the workspace's instruction files. Resolves with whether the prompt may be sent. */
  beforePrompt = (turn: Turn | undefined) => this.checkImports(turn, () => projectFolders(this.spec.workspace.path));

  /**
   * Checks the instruction files of the folders above `paths`. An agent loads a folder's instructions when it first
   * touches a path inside it.
   */
  beforeCall(turn: Turn | undefined, paths: string[]) {
    const workspace = this.spec.workspace.path;
    const foldersTo = (path: string): string[] =>
      relativeIfInside(workspace, path) ? [path, ...foldersTo(dirname(path))] : [];
    return this.checkImports(turn, () => paths.flatMap((path) => foldersTo(resolve(workspace, path))));
  }

  private async checkImports(turn: Turn | undefined, folders: () => string[]) {
    const names = instructionFilesOf(this.spec);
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
    const { workspace, preset } = this.spec;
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
