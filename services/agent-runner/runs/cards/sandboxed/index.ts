// Decides what a request of a sandboxed agent is. Work that stays inside is marked so, and needs no card while the
// sandbox is granted. Any other request gets a reason that says what is at stake.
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

const MAX_NAME_CHARS = 80;

/** What the rating needs to know about the turn's state. */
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
  const place = sandbox.placeOf(call);
  if (typeof place === 'object') return rateHost(place.host, texts);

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
      showName: (name) => shorten(service.scrubber.scrub(name), MAX_NAME_CHARS),
    };
    if (script === undefined) return rateUnconfinedTool(context, call);
    // A command that is not known to be confined counts as leaving.
    return place === 'confined' ? rateConfinedCommand(context, script) : rateLeavingCommand(context, script);
  } catch {
    // A file that the call names cannot be read, or is too large.
    return { risk: 'dangerous', reason: texts.unchecked };
  }
}
