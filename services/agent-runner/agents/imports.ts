// An instruction file such as AGENTS.md can import other files with `@path`, and some agents send those to the model
// without asking. So Caraka puts each imported file through approval as a read, before the agent can load it.
import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Language } from '../../../shared/base/catalogue.ts';
import { newId } from '../../../shared/base/ids.ts';
import { filesAt, isFile, projectFolders } from '../../../shared/presets/overrides.ts';
import { relativeIfInside } from '../assess/paths.ts';
import type { Decision, Turn } from './agent.ts';
import { importsIn } from './mentions.ts';
import type { AgentSpec } from './spec.ts';
import { agentTexts } from './texts.ts';

const MAX_INSTRUCTION_FILE_BYTES = 1024 * 1024;

function instructionFileNamesOf(spec: AgentSpec) {
  if (spec.route === 'cli') return spec.preset.cli.importsFrom;
  const { importsFrom, projectSettings } = spec.preset.acp;
  return (spec.workspace.projectSettings && projectSettings?.importsFrom) || importsFrom;
}

/** The files that `file` pulls in: its target if it is a symlink, and its `@` imports. */
function importsOf(file: string) {
  const symlinkTargets = lstatSync(file).isSymbolicLink() ? [realpathSync(file)] : [];
  const text = statSync(file).size > MAX_INSTRUCTION_FILE_BYTES ? '' : readFileSync(file, 'utf8');
  return [...symlinkTargets, ...importsIn(text, dirname(file)).filter(isFile)];
}

/** Gets approval for the files that instruction files import with `@path`, and remembers it for one session. */
export class ImportGuard {
  private readonly allowedPaths = new Set<string>();
  private readonly rejectedPaths = new Set<string>();

  constructor(
    private readonly spec: AgentSpec,
    private readonly language: Language,
  ) {}

  /** Checks the workspace's instruction files. Resolves with whether the prompt may be sent. */
  beforePrompt = (turn: Turn | undefined) => this.checkImports(turn, () => projectFolders(this.spec.workspace.path));

  /**
   * Before a tool call touches `paths`, gets approval for the imports of the instruction files in their parent folders.
   * An agent loads a folder's instructions, such as AGENTS.md, when it first touches a path inside that folder.
   */
  beforeCall(turn: Turn | undefined, paths: string[]) {
    const workspace = this.spec.workspace.path;
    const pathAndParentFolders = (path: string): string[] =>
      relativeIfInside(workspace, path) ? [path, ...pathAndParentFolders(dirname(path))] : [];
    return this.checkImports(turn, () => paths.flatMap((path) => pathAndParentFolders(resolve(workspace, path))));
  }

  private async checkImports(turn: Turn | undefined, listFolders: () => string[]) {
    const instructionFileNames = instructionFileNamesOf(this.spec);
    const files = new Set(
      instructionFileNames.flatMap((name) => listFolders().flatMap((folder) => filesAt(resolve(folder, name)))),
    );
    // The loop also visits the files that it adds, since an imported file can import others.
    for (const file of files) {
      for (const importedFile of importsOf(file)) {
        if (!(await this.approveImport(turn, file, importedFile))) return false;
        files.add(importedFile);
      }
    }
    return true;
  }

  /**
   * Reads the files that instruction files import, so that Caraka can pass them to the agent. A file that is
   * rejected is left out. Resolves with undefined if the turn ends first.
   */
  async readImports(turn: Turn | undefined, instructionFiles: { path: string }[]) {
    const files = new Set(instructionFiles.map(({ path }) => path));
    const { rejectedPaths } = this;
    const texts: string[] = [];
    for (const file of files) {
      for (const path of importsOf(file)) {
        if (files.has(path) || rejectedPaths.has(path) || statSync(path).size > MAX_INSTRUCTION_FILE_BYTES) continue;
        const decision = await this.decideImport(turn, file, path);
        if (decision === 'cancel') return undefined;
        (decision === 'allow' ? files : rejectedPaths).add(path);
        if (decision === 'allow')
          texts.push(
            `From ${this.nameOf(path)}, which this project's instructions import:\n\n${readFileSync(path, 'utf8')}`,
          );
      }
    }
    return texts;
  }

  private nameOf = (path: string) => relative(this.spec.workspace.path, path);

  private async approveImport(turn: Turn | undefined, file: string, path: string) {
    const decision = await this.decideImport(turn, file, path);
    const texts = agentTexts[this.language];
    if (decision === 'reject')
      turn?.warn(texts.importRejected(this.spec.preset.name, this.nameOf(file), this.nameOf(path)));
    return decision === 'allow';
  }

  private async decideImport(turn: Turn | undefined, file: string, path: string): Promise<Decision> {
    if (this.allowedPaths.has(path)) return 'allow';
    const call = {
      toolCallId: newId(),
      kind: 'read',
      title: agentTexts[this.language].imports(this.nameOf(file), this.nameOf(path)),
      locations: [{ path }],
    };
    const decision = (await turn?.permit(call, new AbortController().signal)) ?? 'cancel';
    if (decision !== 'allow') return decision;
    turn?.toolCall({ toolCallId: call.toolCallId, status: 'completed' });
    this.allowedPaths.add(path);
    return decision;
  }
}
