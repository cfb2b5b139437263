// Rates a sandboxed agent's shell command: either one that runs in the sandbox, or one that asks to run outside it.
import { statSync } from 'node:fs';
import { lines } from '../../../../../shared/markdown/write.ts';
import { findCodeThatRuns } from './code-that-runs.ts';
import { describeLoss } from './loss.ts';
import { describeObeyedWrite } from './obeyed.ts';
import type { Rating, RatingContext } from './rating.ts';
import { type VisibleCommand, visibleCommands } from './shell/commands.ts';
import { writesOf } from './writes.ts';

const DELETE_COMMAND_HINT = /\b(?:rm|mv|rimraf|unlink|git clean|git stash)\b|-delete\b/;
/** A file changed longer ago than this is not treated as the agent's work. Otherwise every script would be, in time. */
const RECENT_CHANGE_WINDOW_MS = 7 * 24 * 60 * 60_000;
/** For these programs the assessor runs git, reads git's whole index or searches the workspace. */
const PROGRAM_SLOW_TO_ASSESS = /^(?:git|rg|cp|mv|>)$/;

function isSlowToAssess({ program, args }: VisibleCommand) {
  const hasArgument = (pattern: RegExp) => args.some(({ text }) => pattern.test(text));
  if (program === '>' && hasArgument(/^(?:\d|\/dev\/\w+)$/)) return false;
  const isRecursiveGrep = program.endsWith('grep') && hasArgument(/^(?:-\w*[rR]|--recursive)/);
  return PROGRAM_SLOW_TO_ASSESS.test(program) || isRecursiveGrep || (program !== 'find' && hasArgument(/^\S*\*\//));
}

/** Lists a script's commands. `danger` is set if the script needs an approval card even inside the sandbox. */
function inspectScript(context: RatingContext, script: string): { commands?: VisibleCommand[]; danger?: string } {
  try {
    const commands = visibleCommands(context.checker, script);
    const writes = commands.flatMap(writesOf);
    return {
      commands,
      danger: lines(describeLoss(context, writes), describeObeyedWrite(context, writes)) || undefined,
    };
  } catch {
    // The script, or a folder that it reaches, is too large or cannot be read.
    return { danger: DELETE_COMMAND_HINT.test(script) ? context.texts.uncheckedRemoval : undefined };
  }
}

/** Whether the agent may have changed the file, by a tool or by a command, in this turn or an earlier one. */
function isRecentlyChanged({ cacheFolder, turnStartedAt }: RatingContext, file: string) {
  const sandboxFirstUsedAt = cacheFolder ? statSync(cacheFolder).birthtimeMs : turnStartedAt;
  const cutoffTime = Math.max(Math.min(sandboxFirstUsedAt, turnStartedAt), turnStartedAt - RECENT_CHANGE_WINDOW_MS);
  // Compare ctime, not mtime: a command can fake a file's mtime, but not its ctime.
  return statSync(file).ctimeMs >= cutoffTime;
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
  const { commands, danger } = inspectScript(context, script);
  if (danger) return { risk: 'dangerous', reason: danger };
  // While the sandbox has a grant, a confined command is allowed whatever its risk, so a slow assessment is skipped.
  // The risk is then `unknown`, so the command still gets a card if the grant ends during the turn.
  const skipsAssessment = context.isSandboxGranted && commands?.some(isSlowToAssess);
  return { ...(skipsAssessment ? { risk: 'unknown' } : context.assess()), sandbox: 'inside' };
}

export function rateLeavingCommand(context: RatingContext, script: string): Rating {
  const { risk, reason, scopes = [] } = context.assess();
  const { danger } = inspectScript(context, script);
  const codeThatRuns = describeCodeThatRuns(context, script);
  const { texts, isCommandRunning, plantedNotice } = context;
  const warnings = lines(isCommandRunning && texts.commandStillRuns, plantedNotice);
  const baseRating = {
    sandbox: 'leaves',
    reason: lines(texts.leaves, danger ?? reason, codeThatRuns?.text, warnings),
  } as const;
  if (danger || risk === 'dangerous') return { ...baseRating, risk: 'dangerous' };
  // Offer no scope, so that no grant applies: the code that the command runs may have changed since it was granted.
  if (codeThatRuns?.mayBeEdited || warnings) return { ...baseRating, risk: 'unknown' };
  const isGrantable =
    scopes.length > 0 && (!codeThatRuns || scopes.every(({ kind, mayLast }) => kind === 'exact' && !mayLast));
  return { ...baseRating, risk: risk === 'read' ? 'ordinary' : risk, scopes: isGrantable ? scopes : undefined };
}
