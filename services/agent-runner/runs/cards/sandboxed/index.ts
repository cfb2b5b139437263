// Rates a permission request from a sandboxed agent. A request that stays inside the sandbox is marked `inside`, and
// needs no card while the sandbox has a grant. Any other request gets a reason that explains its risk.
import { shorten } from '../../../../../shared/markdown/write.ts';
import type { Service } from '../../../../../shared/runtime/service.ts';
import { AccessChecker } from '../../../assess/access-checker.ts';
import { agentFiles } from '../../../assess/agent-files.ts';
import { commandOf, type ToolCall } from '../../../assess/call.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import { rateConfinedCommand, rateLeavingCommand } from './commands.ts';
import { rateHost } from './host.ts';
import type { Rating, RatingContext } from './rating.ts';
import { boundaryTexts } from './texts.ts';
import { rateUnconfinedTool } from './tools.ts';

const MAX_SHOWN_FILE_NAME_CHARS = 80;

/** The facts about the current turn that are needed to rate a sandboxed agent's request. */
export type TurnState = Pick<
  RatingContext,
  'isSandboxGranted' | 'isCommandRunning' | 'plantedNotice' | 'onObeyedWrites'
>;

interface SandboxedTurn extends TurnState, Pick<RatingContext, 'turnStartedAt' | 'assess'> {
  workspace: string;
  sandbox: Sandbox;
}

export function rateSandboxedCall(service: Service, call: ToolCall, turn: SandboxedTurn): Rating {
  const { workspace, sandbox, ...turnFields } = turn;
  const texts = boundaryTexts[service.config.language];
  const sandboxPlacement = sandbox.placeOf(call);
  if (typeof sandboxPlacement === 'object') return rateHost(sandboxPlacement.host, texts);

  const script = commandOf(call);
  try {
    const files = agentFiles(service.home);
    const context: RatingContext = {
      ...turnFields,
      checker: new AccessChecker(workspace, files),
      agentFiles: files,
      texts,
      readOnlyPaths: sandbox.setup?.placeholders.readOnly ?? [],
      tempFolder: sandbox.setup?.temp,
      cacheFolder: sandbox.setup?.cacheFolder,
      showName: (name) => shorten(service.scrubber.scrub(name), MAX_SHOWN_FILE_NAME_CHARS),
    };
    if (script === undefined) return rateUnconfinedTool(context, call);
    // Unless the command is certain to run in the sandbox, rate it as one that runs outside.
    return sandboxPlacement === 'confined' ? rateConfinedCommand(context, script) : rateLeavingCommand(context, script);
  } catch {
    // A file that the call names cannot be read, or is too large.
    return { risk: 'dangerous', reason: texts.unchecked };
  }
}
