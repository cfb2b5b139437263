// Rates a shell command of a sandboxed agent, whether it stays inside or asks to leave.
import { statSync } from 'node:fs';
import { lines } from '../../../../../shared/markdown/write.ts';
import { findCodeThatRuns } from './code-that-runs.ts';
import { describeLoss } from './loss.ts';
import { describeObeyedWrite } from './obeyed.ts';
import type { Rating, RatingContext } from './rating.ts';
import { type VisibleCommand, visibleCommands } from './shell/commands.ts';
import { writesOf } from './writes.ts';

const DELETING_WORD = /\b(?:rm|mv|rimraf|unlink|git clean|git stash)\b|-delete\b/;
/** How far back a change to a script still counts as the agent's. In the long run, every script changes. */
const RECENT_CHANGE_MS = 7 * 24 * 60 * 60_000;
/** For these programs the assessor runs git, reads git's whole index or searches the workspace. */
const SLOW_TO_ASSESS = /^(?:git|rg|cp|mv|>)$/;

function isSlowToAssess({ program, args }: VisibleCommand) {
  const hasArgument = (pattern: RegExp) => args.some(({ text }) => pattern.test(text));
  if (program === '>' && hasArgument(/^(?:\d|\/dev\/\w+)$/)) return false;
  const isRecursiveGrep = program.endsWith('grep') && hasArgument(/^(?:-\w*[rR]|--recursive)/);
  return SLOW_TO_ASSESS.test(program) || isRecursiveGrep || (program !== 'find' && hasArgument(/^\S*\*\//));
}

/** Lists a script's commands, and says why it needs a card even inside the sandbox, if it does. */
function inspect(context: RatingContext, script: string): { commands?: VisibleCommand[]; danger?: string } {
  try {
    const commands = visibleCommands(context.checker, script);
    const writes = commands.flatMap(writesOf);
    return {
      commands,
      danger: lines(describeLoss(context, writes), describeObeyedWrite(context, writes)) || undefined,
    };
  } catch {
    // The script, or a folder that it reaches, is too large or cannot be read.
    return { danger: DELETING_WORD.test(script) ? context.texts.uncheckedRemoval : undefined };
  }
}

/** Whether the agent may have changed the file, by a tool or by a command, in this turn or an earlier one. */
function isRecentlyChanged({ cacheFolder, turnStartedAt }: RatingContext, file: string) {
  const firstUsedAt = cacheFolder ? statSync(cacheFolder).birthtimeMs : turnStartedAt;
  const since = Math.max(Math.min(firstUsedAt, turnStartedAt), turnStartedAt - RECENT_CHANGE_MS);
  // A command can set a file's modification time to anything, but not its change time.
  return statSync(file).ctimeMs >= since;
}

/** Says which hooks and edited files the script would run. Undefined if it runs none of the workspace's code. */
function describeCodeThatRuns(context: RatingContext, script: string) {
  const { checker, texts, showName } = context;
  try {
    const { hooks, files } = findCodeThatRuns(checker, script);
    if (!files.length) return undefined;
    const editedFiles = files.filter((file) => isRecentlyChanged(context, file));
    const namesOf = (paths: string[]) => paths.map((path) => showName(checker.relativePath(path)));
    const text = lines(
      hooks.length > 0 && texts.runsHooks(namesOf(hooks)),
      editedFiles.length ? texts.runsEditedFiles(namesOf(editedFiles)) : texts.runsWorkspaceCode,
    );
    return { text, mayBeEdited: editedFiles.length > 0 };
  } catch {
    return { text: texts.mayRunAnything, mayBeEdited: true };
  }
}

export function rateConfinedCommand(context: RatingContext, script: string): Rating {
  const { commands, danger } = inspect(context, script);
  if (danger) return { risk: 'dangerous', reason: danger };
  // While the sandbox is granted nobody reads the assessment, so a slow one is skipped. If the grant ends during the
  // turn, the command gets a card.
  const isSkipped = context.isSandboxGranted && commands?.some(isSlowToAssess);
  return { ...(isSkipped ? { risk: 'unknown' } : context.assess()), sandbox: 'inside' };
}

export function rateLeavingCommand(context: RatingContext, script: string): Rating {
  const { risk, reason, scopes = [] } = context.assess();
  const { danger } = inspect(context, script);
  const code = describeCodeThatRuns(context, script);
  const { texts, isCommandRunning, plantedNotice } = context;
  const warnings = lines(isCommandRunning && texts.commandStillRuns, plantedNotice);
  const leaving = { sandbox: 'leaves', reason: lines(texts.leaves, danger ?? reason, code?.text, warnings) } as const;
  if (danger || risk === 'dangerous') return { ...leaving, risk: 'dangerous' };
  // Even a grant of this exact command was given for the code as it was then.
  if (code?.mayBeEdited || warnings) return { ...leaving, risk: 'unknown' };
  const isGrantable = scopes.length > 0 && (!code || scopes.every(({ kind, mayLast }) => kind === 'exact' && !mayLast));
  return { ...leaving, risk: risk === 'read' ? 'ordinary' : risk, scopes: isGrantable ? scopes : undefined };
}
