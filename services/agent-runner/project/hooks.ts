// Runs a session's hooks in place of the agent. A hook can block a call, and nothing else that it answers is read, so
// none can skip a card or change a call.
import * as z from 'zod/v4';
import { shorten } from '../../../shared/markdown/write.ts';
import type { Hook } from '../../../shared/presets/setup.ts';
import { nameMatcher } from '../assess/globs.ts';
import type { ToolCall } from '../assess/index.ts';
import type { RunnerService } from '../process/contain.ts';
import { spawnAgent } from '../process/spawn.ts';
import { inspectSetup, type ProjectSite } from './code.ts';
import { projectTexts } from './texts.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_TIMEOUT_SECONDS = 600;
const MAX_OUTPUT_CHARS = 64 * 1024;
const MAX_REASON_CHARS = 500;
const BLOCKING_EXIT_CODE = '2';

const Verdict = z.object({
  decision: z.string().optional(),
  reason: z.string().optional(),
  hookSpecificOutput: z
    .object({ permissionDecision: z.string().optional(), permissionDecisionReason: z.string().optional() })
    .optional(),
});

/** Why the hook's output blocks the call. Undefined if it does not. */
function blockingReasonIn(output: string) {
  try {
    const { decision, reason = '', hookSpecificOutput: details } = Verdict.parse(JSON.parse(output));
    if (details?.permissionDecision === 'deny') return details.permissionDecisionReason ?? '';
    return decision === 'block' ? reason : undefined;
  } catch {
    return undefined;
  }
}

function matchesTool(matcher: string, tool: string) {
  if (matcher === '' || matcher === '*') return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]+/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}

/** Whether a rule such as `Bash(git commit *)` or `Edit(*.ts)` matches a part of the call's command, or its file. */
function matchesRule(rule: string, { name, rawInput }: ToolCall) {
  const [, tool, pattern = '*'] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule) ?? [];
  const { command = '', file_path: file = '' } = Object(rawInput);
  const parts = [...String(command).split(/[;&|\n]/), String(file)].map((part) => part.trim());
  const matches = nameMatcher(pattern.replace(/[: ]\*$/, '*').replace(/^(?=.*\/)/, '*'));
  return tool === name && parts.some((part) => matches(part));
}

export class SessionHooks {
  private readonly allowedCalls = new Map<string, ToolCall>();
  private hadGrant = false;
  /** Resolves once the hooks of the calls that have ended are done. */
  finished: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly service: RunnerService,
    private readonly site: ProjectSite,
    private readonly session: { id: string; warn(problem: string): void },
  ) {}

  /** Runs the hooks that come before a call. Resolves with the reason if one of them blocks it. */
  async before(call: ToolCall) {
    await this.finished;
    const reason = await this.runAll('PreToolUse', call);
    if (reason === undefined) return undefined;
    const { config, scrubber } = this.service;
    const shortReason = shorten(scrubber.scrub(reason), MAX_REASON_CHARS);
    this.session.warn(projectTexts[config.language].blocked(call.name ?? '', shortReason));
    return shortReason;
  }

  recordAllowed(id: string, call: ToolCall) {
    if (this.site.preset.acp?.setup) this.allowedCalls.set(id, call);
  }

  /** Starts the hooks that come after a call, if the update says that an allowed call has succeeded. */
  after({ toolCallId, status, rawOutput }: { toolCallId: string; status?: string | null; rawOutput?: unknown }) {
    const call = this.allowedCalls.get(toolCallId);
    if (!call || (status !== 'completed' && status !== 'failed')) return;
    this.allowedCalls.delete(toolCallId);
    if (status === 'failed') return;
    this.finished = this.finished
      .then(() => this.runAll('PostToolUse', call, rawOutput))
      .catch((error) => this.service.log.warn('hook failed', { problem: String(error) }));
  }

  /** The digest is taken again for each call, since the agent or a `git pull` can change a script at any time. */
  private async runAll(event: string, call: ToolCall, response?: unknown) {
    const setup = inspectSetup(this.site);
    if (!setup) return undefined;
    if (this.hadGrant && setup.leftOut) this.session.warn(projectTexts[this.service.config.language].changed);
    this.hadGrant = Boolean(setup.granted?.hooks.length);
    const hooks = [...setup.ownHooks, ...(setup.granted?.hooks ?? [])].filter(
      (hook) =>
        hook.event === event && matchesTool(hook.matcher, call.name ?? '') && (!hook.if || matchesRule(hook.if, call)),
    );
    const input = {
      session_id: this.session.id,
      cwd: this.site.workspace.path,
      hook_event_name: event,
      tool_name: call.name,
      tool_input: call.rawInput,
      tool_response: response,
    };
    const reasons = await Promise.all(hooks.map((hook) => this.run(hook, setup.section.folderVariable, input)));
    return reasons.find((reason) => reason !== undefined);
  }

  private async run({ command, args, timeout = DEFAULT_TIMEOUT_SECONDS }: Hook, folderVariable: string, input: object) {
    const { workspace } = this.site;
    const argv = args
      ? [command, ...args].map((word) => word.replaceAll(`\${${folderVariable}}`, () => workspace.path))
      : ['bash', '-c', command];
    const child = spawnAgent(this.service, { workspace }, argv, { [folderVariable]: workspace.path });
    // A hook may exit before it has read its input.
    child.stdin.on('error', () => {}).end(JSON.stringify(input));
    let output = '';
    child.stdout
      .setEncoding('utf8')
      .on('data', (chunk: string) => {
        if (output.length < MAX_OUTPUT_CHARS) output += chunk;
      })
      .resume();
    const timer = setTimeout(child.end, Math.min(timeout, MAX_TIMEOUT_SECONDS) * 1000);
    const status = await child.exited;
    clearTimeout(timer);
    void child.end();
    return status === BLOCKING_EXIT_CODE ? child.stderrTail() : blockingReasonIn(output);
  }
}
