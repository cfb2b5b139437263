// Rates an agent's tool call as `read`, `ordinary`, `unknown` or `dangerous`, and says which grants could cover it. A
// call is a read or ordinary only if every part of it is recognised as such. Nothing in the call is run.
//
// tools.ts works out what the call does, shell.ts and program.ts check a shell command, and access-checker.ts checks
// each path. unknown-command.ts looks for danger in what those do not understand. findings.ts holds the results.

import type { Language } from '../../../shared/base/catalogue.ts';
import type { Home } from '../../../shared/base/home.ts';
import { shorten } from '../../../shared/markdown/write.ts';
import type { PermissionRequest } from '../../../shared/wire/permission.ts';
import { AccessChecker } from './access-checker.ts';
import { agentFiles } from './agent-files.ts';
import type { ToolCall } from './call.ts';
import { Danger } from './findings.ts';
import { dangerTexts, unknownTexts } from './texts.ts';
import { checkCall, labelOf } from './tools.ts';

export { commandOf, type ToolCall } from './call.ts';

type Assessment = Pick<PermissionRequest, 'risk' | 'reason' | 'scopes'>;

interface AssessOptions {
  workspace: string;
  language: Language;
  /** Caraka's home, which is private and holds the user's own presets. */
  home?: Pick<Home, 'root' | 'presets'>;
  /**
   * Redacts secrets in the text that an approval card quotes. It runs before that text is shortened, because a
   * truncated secret would not be recognised.
   */
  scrub?(text: string): string;
  /** The total time that git may take during one assessment. */
  gitTimeoutMs?: number;
}

export function assess(call: ToolCall, options: AssessOptions): Assessment {
  const { workspace, language, home, gitTimeoutMs } = options;
  const formatForCard = (part: string) =>
    shorten(options.scrub?.(part) ?? part, 80).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd') || "''";
  try {
    const checker = new AccessChecker(workspace, agentFiles(home), gitTimeoutMs, home?.root);
    const exactScope = checkCall(checker, call);
    const { unknownParts, reasonForGrant, scopes } = checker.findings;
    const [unknownPart] = unknownParts;
    const finding = unknownPart ?? reasonForGrant;
    if (!finding) return scopes.length ? { risk: 'ordinary', scopes } : { risk: 'read' };
    const reason = unknownTexts[language][finding.reason](formatForCard(finding.part));
    if (!unknownPart) return { risk: 'unknown', reason, scopes };
    return exactScope ? { risk: 'unknown', reason, scopes: [exactScope] } : { risk: 'unknown', reason };
  } catch (error) {
    // Any other error, such as an unreadable folder or a stack overflow, leaves the rest of the call unchecked.
    const { reason, part } = error instanceof Danger ? error : new Danger('uncheckable', labelOf(call));
    return { risk: 'dangerous', reason: dangerTexts[language][reason](formatForCard(part)) };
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
    return !checker.findings.isEmpty;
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
