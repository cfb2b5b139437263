// Rates an agent's tool call as `read`, `ordinary` or `high` risk. It works from an allowlist: a call is high-risk
// unless every part of it is recognised as safe. Nothing in the call is run.
//
// tools.ts works out what the call does, shell.ts and program.ts check a shell command, and access-checker.ts checks
// each path. The first check that fails throws a `HighRiskFinding`.

import type { Language } from '../../../shared/base/catalogue.ts';
import type { Home } from '../../../shared/base/home.ts';
import { shorten } from '../../../shared/markdown/write.ts';
import type { PermissionRequest } from '../../../shared/wire/permission.ts';
import { AccessChecker } from './access-checker.ts';
import { agentFiles } from './agent-files.ts';
import type { ToolCall } from './call.ts';
import { HighRiskFinding } from './high-risk.ts';
import { riskTexts } from './texts.ts';
import { checkCall, labelOf } from './tools.ts';

export { commandOf, type ToolCall } from './call.ts';

type Assessment = Pick<PermissionRequest, 'risk' | 'reason' | 'scopes'>;

interface AssessOptions {
  workspace: string;
  language: Language;
  /** Where the user's own presets are. */
  home?: Pick<Home, 'presets'>;
  /**
   * Redacts secrets in the text that an approval card quotes. It runs before that text is shortened, because a
   * truncated secret would not be recognised.
   */
  scrub?(text: string): string;
  /** The total time that git may take during one assessment. */
  gitTimeoutMs?: number;
}

export function assess(call: ToolCall, options: AssessOptions): Assessment {
  try {
    const checker = new AccessChecker(options.workspace, agentFiles(options.home), options.gitTimeoutMs);
    const scope = checkCall(checker, call);
    if (!checker.hasEffects) return { risk: 'read' };
    if (!scope) return { risk: 'ordinary' };
    const isEdit = scope === 'edits';
    return {
      risk: 'ordinary',
      scopes: [{ kind: isEdit ? 'edits' : 'exact', value: isEdit ? '' : scope, mayLast: false }],
    };
  } catch (error) {
    // Any other error, such as an unreadable folder or a stack overflow, also makes the call high-risk.
    const { reason, part } =
      error instanceof HighRiskFinding ? error : new HighRiskFinding('unknownTool', labelOf(call));
    const displayPart = shorten(options.scrub?.(part) ?? part, 80).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');
    return { risk: 'dangerous', reason: riskTexts[options.language][reason](displayPart || "''") };
  }
}

/**
 * Whether `path` (absolute, or relative to the workspace) is a git-ignored file that may hold secrets, which means any
 * ignored file except dependencies and build output. Also true if the path cannot be checked.
 */
export function isIgnoredSecret(workspace: string, path: string) {
  try {
    const checker = new AccessChecker(workspace, []);
    checker.checkNotIgnoredSecret(checker.checkInside(checker.root, path));
    return false;
  } catch {
    return true;
  }
}

/** Assesses two sample commands, so that the first approval card does not wait for tables and regexes to be built. */
export function warmAssessor(workspace: string) {
  // Two commands, because V8 compiles a regex to machine code only when it is used a second time.
  for (const command of ['npm test -- src', 'cat README.md | head -n 5'])
    assess({ kind: 'execute', rawInput: { command } }, { workspace, language: 'en' });
}
