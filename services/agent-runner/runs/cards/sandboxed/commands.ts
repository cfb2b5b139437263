// Rates a shell command of a sandboxed agent, whether it stays inside or asks to leave.
import { statSync } from 'node:fs';
import { lines } from '../../../../../shared/markdown/write.ts';
import { findCodeThatRuns } from './code-that-runs.ts';
import { describeLoss } from './loss.ts';
import type { Rating, RatingContext } from './rating.ts';
import { removalsOf } from './removals.ts';
import { visibleCommands } from './shell/commands.ts';

const DELETING_WORD = /\b(?:rm|mv|rimraf|unlink|git clean|git stash)\b|-delete\b/;

/** Says what the script would visibly destroy for good, if anything. */
function describeScriptLoss(context: RatingContext, script: string) {
  try {
    return describeLoss(context, visibleCommands(context.checker, script).flatMap(removalsOf));
  } catch {
    // The script, or a folder that it reaches, is too large or cannot be read.
    return DELETING_WORD.test(script) ? context.texts.uncheckedRemoval : undefined;
  }
}

/** Says which hooks and edited files the script would run. Undefined if it runs none of the workspace's code. */
function describeCodeThatRuns({ checker, texts, agentWorksSince, showName }: RatingContext, script: string) {
  try {
    const { hooks, files } = findCodeThatRuns(checker, visibleCommands(checker, script));
    if (!files.length) return undefined;
    // A command can set a file's modification time to anything, but not its change time.
    const editedFiles = files.filter((file) => statSync(file).ctimeMs >= agentWorksSince);
    const namesOf = (paths: string[]) => paths.map((path) => showName(checker.relativePath(path)));
    const text = lines(
      hooks.length > 0 && texts.runsHooks(namesOf(hooks)),
      editedFiles.length > 0 && texts.runsEditedFiles(namesOf(editedFiles)),
    );
    return { text: text || texts.runsWorkspaceCode, mayBeEdited: editedFiles.length > 0 };
  } catch {
    return { text: texts.mayRunAnything, mayBeEdited: true };
  }
}

export function rateConfinedCommand(context: RatingContext, script: string): Rating {
  const loss = describeScriptLoss(context, script);
  return loss ? { risk: 'dangerous', reason: loss } : { ...context.assess(), sandbox: 'inside' };
}

export function rateLeavingCommand(context: RatingContext, script: string): Rating {
  const { risk, reason, scopes = [] } = context.assess();
  const loss = describeScriptLoss(context, script);
  const code = describeCodeThatRuns(context, script);
  const leaving = { sandbox: 'leaves', reason: lines(context.texts.leaves, loss ?? reason, code?.text) } as const;
  if (loss || risk === 'dangerous') return { ...leaving, risk: 'dangerous' };
  // Even a grant of this exact command was given for the code as it was then.
  if (code?.mayBeEdited) return { ...leaving, risk: 'unknown' };
  const isGrantable = scopes.length > 0 && (!code || scopes.every(({ kind, mayLast }) => kind === 'exact' && !mayLast));
  return { ...leaving, risk: risk === 'read' ? 'ordinary' : risk, scopes: isGrantable ? scopes : undefined };
}
