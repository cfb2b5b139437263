// Runs one hook and reads its answer. Only the answers that restrict the agent or inform it are read, so no hook can
// skip a card or change a call.
import * as z from 'zod/v4';
import type { Hook } from '../../../shared/presets/setup.ts';
import type { RunnerService } from '../process/contain.ts';
import { spawnAgent } from '../process/spawn.ts';
import type { ProjectSite } from './code.ts';

const DEFAULT_TIMEOUT_SECONDS = 600;
const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;
const MAX_OUTPUT_CHARS = 64 * 1024;
const BLOCKING_EXIT_CODE = '2';

/**
 * What a hook answered. `stop`, `block` and `ask` hold the hook's reason, and apply even if that is an empty string.
 */
export interface HookAnswer {
  /** Why the whole turn must end. */
  stop?: string;
  block?: string;
  /** Why a person must decide on the call. */
  ask?: string;
  /** Text for the model, from a hook that runs before a prompt. */
  context?: string;
  /** Set if the hook crashed or ran out of time, which blocks nothing unless its settings say so. */
  failure?: 'crashed' | 'timedOut';
}

// Each field is parsed separately, so that one malformed field cannot make Caraka miss a refusal in another.
const OptionalText = z.string().optional().catch(undefined);
const HookOutput = z.object({
  continue: z.boolean().catch(true),
  stopReason: OptionalText,
  decision: OptionalText,
  reason: OptionalText,
  hookSpecificOutput: z
    .object({
      permissionDecision: OptionalText,
      permissionDecisionReason: OptionalText,
      additionalContext: OptionalText,
    })
    .optional()
    .catch(undefined),
});

function parseHookAnswer(text: string): HookAnswer | undefined {
  try {
    const output = HookOutput.parse(JSON.parse(text));
    const { permissionDecision, permissionDecisionReason = '', additionalContext } = output.hookSpecificOutput ?? {};
    const blockReason = output.decision === 'block' ? (output.reason ?? '') : undefined;
    return {
      stop: output.continue ? undefined : (output.stopReason ?? ''),
      block: permissionDecision === 'deny' ? permissionDecisionReason : blockReason,
      ask: permissionDecision === 'ask' ? permissionDecisionReason : undefined,
      context: additionalContext,
    };
  } catch {
    return undefined;
  }
}

/** The hook's process is ended when `signal` aborts. */
export async function runHook(
  service: RunnerService,
  { workspace, sandbox, preset }: ProjectSite,
  { command, args, onFailure, timeout = DEFAULT_TIMEOUT_SECONDS }: Hook,
  { input, signal }: { input: object; signal: AbortSignal },
): Promise<HookAnswer> {
  const folderVariable = preset.acp?.setup?.folderVariable ?? '';
  const argv = args
    ? [command, ...args].map((word) => word.replaceAll(`\${${folderVariable}}`, () => workspace.path))
    : ['bash', '-c', command];
  const child = spawnAgent(service, { workspace, sandbox }, argv, { [folderVariable]: workspace.path });
  // A hook may exit before it has read its input.
  child.stdin.on('error', () => {}).end(JSON.stringify(input));
  let output = '';
  child.stdout
    .setEncoding('utf8')
    .on('data', (chunk: string) => {
      if (output.length < MAX_OUTPUT_CHARS) output += chunk;
    })
    .resume();
  let hasTimedOut = false;
  const timer = setTimeout(() => {
    hasTimedOut = true;
    void child.end();
  }, Math.min(timeout, MAX_TIMEOUT_SECONDS) * 1000);
  signal.addEventListener('abort', child.end);
  const status = await child.exited;
  signal.removeEventListener('abort', child.end);
  clearTimeout(timer);
  void child.end();
  if (signal.aborted) return {};

  const failed = (failure: HookAnswer['failure']) => ({
    failure,
    block: onFailure === 'block' ? child.stderrTail() : undefined,
  });
  if (hasTimedOut) return failed('timedOut');
  const answer = parseHookAnswer(output);
  if (status === BLOCKING_EXIT_CODE) return { ...answer, block: answer?.block || child.stderrTail() };
  return answer ?? (status === '0' ? { context: output } : failed('crashed'));
}
