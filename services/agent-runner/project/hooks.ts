// Runs a session's hooks in place of the agent, whose own hooks could approve or rewrite a call.
import { setMaxListeners } from 'node:events';
import { shorten } from '../../../shared/markdown/write.ts';
import type { Hook } from '../../../shared/presets/setup.ts';
import type { ToolCall } from '../assess/index.ts';
import { mayMatchRule } from '../assess/restrictions.ts';
import { sanitizeLine } from '../base/sanitize.ts';
import { makeVisible } from '../base/visible.ts';
import type { RunnerService } from '../process/contain.ts';
import { inspectSetup, type ProjectSite } from './code.ts';
import { type HookAnswer, runHook } from './run-hook.ts';
import { projectTexts } from './texts.ts';

const MAX_REASON_CHARS = 500;
const MAX_CONTEXT_CHARS = 10_000;

type Call = ToolCall & { toolCallId: string };

interface HookedSession {
  id: string;
  warn(problem: string): void;
  notice(text: string): void;
  /** Sends text to the model, and resolves with whether it arrived. */
  tell(text: string): Promise<boolean>;
  cancel(): void;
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

export class SessionHooks {
  /**
   * The hooks that were permitted when the settings were last read. They are cached, so that a call which matches none
   * of them needs no disk read.
   */
  private hooks: Hook[] = [];
  private hadGrant = false;
  private readonly allowedCalls = new Map<string, Call>();
  private readonly failedCommands = new Set<string>();
  private cancellation = new AbortController();
  /** Resolves once every `PostToolUse` hook that has been queued so far has finished. */
  finished: Promise<unknown> = Promise.resolve();
  /** Why a hook ended the turn, as markdown. No call is allowed until the user's next message. */
  stopProblem?: string;

  constructor(
    private readonly service: RunnerService,
    private readonly site: ProjectSite,
    private readonly session: HookedSession,
  ) {}

  private get texts() {
    return projectTexts[this.service.config.language];
  }

  /** Ends the hooks that are running. */
  cancel() {
    this.cancellation.abort();
    this.cancellation = new AbortController();
    this.allowedCalls.clear();
  }

  /**
   * Runs the hooks that come before a message from the user. `context` is the text that they add for the model. A
   * message that is held back must not be sent, and `problem` says why in markdown, unless the turn was cancelled.
   */
  async beforeMessage(prompt: string): Promise<{ isHeldBack?: boolean; problem?: string; context?: string }> {
    const { signal } = this.cancellation;
    this.stopProblem = undefined;
    this.readSettings();
    const hooks = this.hooks.filter(({ event }) => event === 'UserPromptSubmit');
    if (!hooks.length) return {};
    const { block, context } = await this.runAll(hooks, { prompt });
    if (signal.aborted) return { isHeldBack: true, problem: this.stopProblem };
    if (block !== undefined) return { isHeldBack: true, problem: this.texts.blockedMessage(this.formatReason(block)) };
    // The agent would read text after a slash command as the command's arguments.
    if (!context || prompt.startsWith('/')) return {};
    return { context: `\n\nA hook adds this context:\n${shorten(context, MAX_CONTEXT_CHARS)}` };
  }

  /** Runs the hooks that come before a call. `askReason` is set if one of them wants a person to decide. */
  async before(call: Call): Promise<{ refusal?: 'reject' | 'cancel'; askReason?: string }> {
    if (!this.hooks.length) return {};
    if (this.stopProblem) {
      // The agent can ask for another call before it has seen the cancellation.
      this.session.warn(this.stopProblem);
      return { refusal: 'cancel' };
    }
    const { signal } = this.cancellation;
    await this.finished;
    const { block, ask } = signal.aborted ? {} : await this.runForCall('PreToolUse', call);
    if (signal.aborted) return { refusal: 'cancel' };
    if (block === undefined) return ask === undefined ? {} : { askReason: this.texts.asks(this.formatReason(ask)) };
    this.session.warn(this.texts.blocked(call.name ?? '', this.formatReason(block)));
    // A rejection cannot carry a reason, so the model gets it as a message.
    void this.session.tell(`A hook blocked your ${call.name} call: ${block}`);
    return { refusal: 'reject' };
  }

  recordAllowed(call: Call) {
    if (this.hooks.length) this.allowedCalls.set(call.toolCallId, call);
  }

  /** Starts the hooks that come after a call, if the update says that an allowed call has succeeded. */
  after({ toolCallId, status, rawOutput }: { toolCallId: string; status?: string | null; rawOutput?: unknown }) {
    const call = this.allowedCalls.get(toolCallId);
    if (!call || (status !== 'completed' && status !== 'failed')) return;
    this.allowedCalls.delete(toolCallId);
    if (status === 'failed') return;
    const { signal } = this.cancellation;
    this.finished = this.finished
      .then(() => (signal.aborted ? undefined : this.giveFeedback(call, rawOutput)))
      .catch((error) => this.service.log.warn('hook failed', { problem: String(error) }));
  }

  /**
   * Runs the hooks that follow a call, and sends any problem that they find to the model. The model does not wait for
   * these hooks, so if the message can no longer reach it, the user is warned instead.
   */
  private async giveFeedback(call: Call, response: unknown) {
    const { block } = await this.runForCall('PostToolUse', call, response);
    if (block && !(await this.session.tell(`A hook found a problem after your ${call.name} call: ${block}`)))
      this.session.warn(this.texts.complained(call.name ?? '', this.formatReason(block)));
  }

  private formatReason = (words: string) => makeVisible(shorten(words, MAX_REASON_CHARS));

  private readSettings() {
    const { ownHooks = [], granted, leftOut } = inspectSetup(this.site) ?? {};
    if (this.hadGrant && leftOut) this.session.warn(this.texts.changed);
    this.hadGrant = Boolean(granted?.hooks.length);
    this.hooks = [...ownHooks, ...(granted?.hooks ?? [])];
  }

  private async runForCall(event: string, call: Call, response?: unknown) {
    const appliesToCall = (hook: Hook) =>
      hook.event === event &&
      matchesTool(hook.matcher, call.name ?? '') &&
      (!hook.if || mayMatchRule(call, hook.if, this.site.workspace.path));
    if (!this.hooks.some(appliesToCall)) return {};
    // Check the hooks against their grant again, since the agent or a `git pull` can change a script at any time.
    this.readSettings();
    const input = { tool_name: call.name, tool_input: call.rawInput, tool_use_id: call.toolCallId };
    return this.runAll(this.hooks.filter(appliesToCall), { ...input, tool_response: response });
  }

  /** Runs hooks side by side, and joins and scrubs their answers. If one says to stop, the turn is cancelled. */
  private async runAll(hooks: Hook[], fields: object): Promise<HookAnswer> {
    const answers = await Promise.all(hooks.map((hook) => this.run(hook, fields)));
    const [stop, block, ask, context] = (['stop', 'block', 'ask', 'context'] as const).map((key) => {
      const words = answers.flatMap((answer) => answer[key] ?? []);
      return words.length ? this.service.scrubber.scrub(words.join('\n').trim()) : undefined;
    });
    if (stop === undefined) return { block, ask, context };
    this.stopProblem = this.texts.stopped(this.formatReason(stop));
    this.session.warn(this.stopProblem);
    this.session.cancel();
    return {};
  }

  private async run(hook: Hook, fields: object): Promise<HookAnswer> {
    const { service, site, session } = this;
    const { signal } = this.cancellation;
    setMaxListeners(0, signal);
    const input = { session_id: session.id, cwd: site.workspace.path, hook_event_name: hook.event, ...fields };
    const pendingAnswer = runHook(service, site, hook, { input, signal });
    if (hook.async) {
      pendingAnswer.catch((error) => service.log.warn('hook failed', { problem: String(error) }));
      return {};
    }
    const answer = await pendingAnswer;
    if (answer.failure && !this.failedCommands.has(hook.command)) {
      this.failedCommands.add(hook.command);
      session.notice(this.texts[answer.failure](sanitizeLine(service.scrubber, hook.command)));
    }
    return answer;
  }
}
