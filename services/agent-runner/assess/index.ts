// Says how much a tool call risks. A call is a read or ordinary only if every part of it is understood.

import type { Home } from '../../../shared/home.ts';
import { shorten } from '../../../shared/markdown/write.ts';
import type { Language } from '../../../shared/texts/catalogue.ts';
import { riskTexts } from '../../../shared/texts/risk.ts';
import type { Request } from '../../../shared/wire/runner.ts';
import { agentFiles } from './agent-files.ts';
import type { Call } from './call.ts';
import { Doubt } from './doubt.ts';
import { Survey } from './survey.ts';
import { checkCall, labelOf } from './tools.ts';

export { type Call, commandOf } from './call.ts';

type Assessment = Pick<Request, 'risk' | 'reason' | 'scope'>;

interface Place {
  workspace: string;
  language: Language;
  /** Where the user's own presets are. */
  home?: Pick<Home, 'presets'>;
  patienceMs?: number;
}

export function assess(call: Call, place: Place): Assessment {
  try {
    const survey = new Survey(place.workspace, agentFiles(place.home), place.patienceMs);
    const scope = checkCall(survey, call);
    return survey.acts ? { risk: 'ordinary', scope } : { risk: 'read' };
  } catch (error) {
    // A folder that cannot be listed, or nesting too deep to follow, is not understood either.
    const { why, part } = error instanceof Doubt ? error : new Doubt('tool', labelOf(call));
    const shown = shorten(part, 80).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');
    return { risk: 'high', reason: riskTexts[place.language][why](shown || "''") };
  }
}

/**
 * Whether `path` (absolute, or relative to the workspace) leads to a file that git ignores and that may hold secrets:
 * any such file but a dependency or what a build made. True also where that cannot be told.
 */
export function isIgnoredSecret(workspace: string, path: string) {
  try {
    const survey = new Survey(workspace, []);
    survey.reveal(survey.look(survey.root, path));
    return false;
  } catch {
    return true;
  }
}

/** The first assessment builds tables and compiles patterns, which the first card should not wait for. Nothing is run. */
export function warmAssessor(workspace: string) {
  // Twice, since V8 compiles a pattern again on its second use.
  for (const command of ['npm test -- src', 'cat README.md | head -n 5'])
    assess({ kind: 'execute', rawInput: { command } }, { workspace, language: 'en' });
}
