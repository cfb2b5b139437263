// One session of an ACP agent: its prompts and its updates.
import { setImmediate } from 'node:timers/promises';
import type {
  ContentBlock,
  InitializeResponse,
  PromptResponse,
  SessionUpdate,
  StopReason,
} from '@agentclientprotocol/sdk';
import type { SessionInfo } from '../../../../shared/wire/runner.ts';
import type { RunnerService } from '../../process/contain.ts';
import { SessionHooks } from '../../project/hooks.ts';
import type { AgentToolCall, Decision, HistoryListener, Image, Session, SessionListener, Turn } from '../agent.ts';
import type { ImportGuard } from '../imports.ts';
import { defuseMentions } from '../mentions.ts';
import type { AcpSpec } from '../spec.ts';
import { CallPaths, isReadWithoutPath } from './call-paths.ts';
import type { Connection } from './connection.ts';
import { CostReporter } from './cost.ts';
import { firstInstructions } from './first-prompt.ts';
import { ModeGuard } from './modes.ts';
import { type OfferedSettings, Settings } from './settings.ts';
import type { AcpTexts } from './texts.ts';

interface SessionContext {
  service: RunnerService;
  spec: AcpSpec;
  texts: AcpTexts;
  imports: ImportGuard;
  connection: Connection;
  agentInfo: InitializeResponse;
  onClose(closeRequest: Promise<unknown>): void;
}

export class AcpSession implements Session {
  listener?: SessionListener;
  /** Set while the agent replays the session's history. */
  onHistory?: HistoryListener;
  /** Set for a new session until a prompt has carried the workspace's instructions. */
  unsentInstructions?: { nestedFiles: Promise<string[]> };
  readonly takesImages: boolean;
  private readonly settings: Settings;
  private commandsAndUsage: Pick<SessionInfo, 'commands' | 'usage'> = {};
  private readonly modes: ModeGuard;
  private readonly hooks: SessionHooks;
  private readonly paths = new CallPaths();
  private readonly costs = new CostReporter();
  /**
   * Steering messages that wait for the interrupted prompt to end, and are then sent as a new prompt. Undefined while
   * no prompt is running.
   */
  private steeringTexts?: string[];
  /** Keeps a prompt from being sent if its turn was cancelled while the prompt was prepared. */
  private isCancelled = false;

  constructor(
    readonly id: string,
    private readonly context: SessionContext,
  ) {
    this.takesImages = context.agentInfo.agentCapabilities?.promptCapabilities?.image === true;
    this.settings = new Settings(id, context.connection);
    this.modes = new ModeGuard(this.settings, context);
    this.hooks = new SessionHooks(context.service, context.spec, {
      id,
      warn: (problem) => this.listener?.current()?.warn(problem),
      notice: (text) => this.listener?.current()?.notice(text),
      // Wait a moment, so that the hook's refusal reaches the agent before this text. An agent that still has an open
      // request would hold the text back until its turn ends.
      tell: (text) =>
        setImmediate()
          .then(() => this.sendToTurn(text, false))
          .catch(() => false),
      cancel: () => this.cancel(),
    });
  }

  /** Records the settings that a newly opened session offers, and switches it to the preset's starting mode. */
  async begin(offeredSettings: OfferedSettings) {
    this.settings.read(offeredSettings);
    await this.modes.enterStartingMode();
    return this;
  }

  async configure({ model, mode }: { model?: string; mode?: string }) {
    // Set the model first, because changing the model can also change the mode.
    if (model) await this.settings.setModel(model);
    await this.modes.ensurePermittedMode(mode);
  }

  async prompt(texts: string[], images: Image[]) {
    const { spec, texts: messages, imports } = this.context;
    this.costs.reportTo(this.listener?.current());
    this.isCancelled = false;
    const { isHeldBack, problem, context } = await this.hooks.beforeMessage(texts[0] ?? '');
    if (isHeldBack) return { cancelled: !problem, problem };
    if (!(await imports.beforePrompt(this.listener?.current()))) return { cancelled: true };
    const blocks = [...images.map((image) => ({ type: 'image' as const, ...image })), ...texts.map(this.textBlock)];
    if (context) blocks.push(this.textBlock(context));
    // Do not append the instructions to a slash command. The agent would read them as the command's arguments.
    if (this.unsentInstructions && !texts[0]?.startsWith('/')) {
      const nestedFiles = await this.unsentInstructions.nestedFiles;
      const instructions = await firstInstructions(spec, imports, this.listener?.current(), nestedFiles);
      if (instructions === undefined || this.isCancelled) return { cancelled: true };
      this.unsentInstructions = undefined;
      if (instructions) blocks.push(this.textBlock(`\n\n${instructions}`));
    }
    this.steeringTexts = [];
    const stopReason = await this.sendPrompt(blocks).finally(() => {
      this.steeringTexts = undefined;
    });
    await this.hooks.finished;
    if (this.hooks.stopProblem) return { cancelled: false, problem: this.hooks.stopProblem };
    const wasCancelled = stopReason === 'cancelled';
    if (wasCancelled || stopReason === 'end_turn') return { cancelled: wasCancelled };
    const { name } = spec.preset;
    return {
      cancelled: wasCancelled,
      problem: stopReason === 'refusal' ? messages.declined(name) : messages.cutShort(name),
    };
  }

  cancel() {
    this.isCancelled = true;
    this.hooks.cancel();
    this.steeringTexts = undefined;
    this.interrupt();
  }

  async steer(text: string, hasOpenRequest: boolean) {
    // If a hook blocks the text, this returns false. The text is then queued as a task, which fails with the hook's
    // reason.
    const { isHeldBack, context = '' } = await this.hooks.beforeMessage(text);
    return !isHeldBack && this.sendToTurn(text + context, hasOpenRequest);
  }

  private async sendToTurn(text: string, hasOpenRequest: boolean) {
    const { connection, agentInfo, spec } = this.context;
    if (hasOpenRequest && spec.preset.acp.interruptToSteer && this.steeringTexts) {
      this.steeringTexts.push(text);
      this.interrupt();
      return true;
    }
    if (!(agentInfo._meta?.steering as { supported?: boolean } | undefined)?.supported) return false;
    // `idleBehavior` tells an agent whose turn has just ended to refuse the text. Otherwise the agent would start a new
    // turn that Caraka is not following.
    const steerParams = {
      sessionId: this.id,
      prompt: [this.textBlock(text)],
      _meta: { steering: { idleBehavior: 'promptRequired' } },
    };
    const reply = await connection.awaitResponse(
      connection.agent.request<{ outcome?: string }>('_session/steering', steerParams),
    );
    return reply?.outcome !== 'promptRequired' && reply?.outcome !== 'failed';
  }

  async permit(turn: Turn, call: AgentToolCall, signal: AbortSignal): Promise<Decision> {
    const { refusal, askReason } = await this.hooks.before(call);
    if (refusal) return refusal;
    const paths = await this.paths.pathsOf(call);
    const relativePaths = paths.map((path) => path.replace(`${this.context.spec.workspace.path}/`, ''));
    const title = isReadWithoutPath(call) ? [call.title, ...new Set(relativePaths)].join(' ') : call.title;
    const decision = await turn.permit({ ...call, title }, signal, askReason);
    if (decision === 'allow') this.hooks.recordAllowed(call);
    return decision === 'allow' && !(await this.context.imports.beforeCall(turn, paths)) ? 'reject' : decision;
  }

  info(): SessionInfo {
    const { model, mode } = this.settings;
    const permittedModes = this.context.spec.bypass
      ? []
      : mode.options.filter(({ value }) => this.modes.isPermitted(value));
    return {
      ...this.commandsAndUsage,
      model: model && { current: model.current, options: model.options },
      mode: permittedModes.length ? { current: mode.current, options: permittedModes } : undefined,
    };
  }

  async close() {
    const { connection, agentInfo, onClose } = this.context;
    this.listener = undefined;
    // If the agent cannot close sessions, the session stays registered so that it can be used again.
    if (!agentInfo.agentCapabilities?.sessionCapabilities?.close) return false;
    const request = connection.awaitWithTimeout(connection.agent.request('session/close', { sessionId: this.id }));
    const closeResult = request.then(
      () => true,
      () => false,
    );
    onClose(closeResult);
    return closeResult;
  }

  receive(update: SessionUpdate) {
    const { listener } = this;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'image') listener?.currentOrNew()?.image(update.content);
        break;
      case 'user_message_chunk':
        if (update.content.type === 'text') this.onHistory?.('user', update.content.text);
        break;
      case 'agent_thought_chunk':
        listener?.current()?.thinking();
        break;
      case 'tool_call':
        this.onHistory?.('tool', '');
        listener?.currentOrNew()?.toolCall(update);
        this.paths.record(update);
        break;
      case 'tool_call_update':
        listener?.current()?.toolCall(update);
        this.hooks.after(update);
        this.paths.record(update);
        break;
      case 'plan':
        listener?.current()?.todos(update.entries.map(({ content, status }) => ({ text: content, state: status })));
        break;
      case 'available_commands_update':
        this.commandsAndUsage.commands = update.availableCommands.map(({ name, description }) => ({
          name,
          description,
        }));
        break;
      case 'usage_update':
        this.commandsAndUsage.usage = { used: update.used, size: update.size };
        if (update.cost) this.costs.receive(update.cost, listener?.current());
        break;
      case 'current_mode_update':
        this.settings.mode.current = update.currentModeId;
        this.context.connection.logIfRejected(this.modes.ensurePermittedMode());
        break;
      case 'config_option_update':
        this.settings.read(update);
        this.context.connection.logIfRejected(this.modes.ensurePermittedMode());
    }
  }

  /**
   * Wraps text for a prompt. All text for the agent must pass through here, so that no `@file` mention makes the agent
   * read a file without approval.
   */
  private readonly textBlock = (text: string) => ({
    type: 'text' as const,
    text: defuseMentions(text, this.context.spec.workspace.path),
  });

  private async sendPrompt(prompt: ContentBlock[]): Promise<StopReason> {
    const { agent, awaitResponse } = this.context.connection;
    const { stopReason } = await awaitResponse(
      agent.request<PromptResponse>('session/prompt', { sessionId: this.id, prompt }),
    );
    return this.steeringTexts?.length ? this.sendPrompt(this.steeringTexts.splice(0).map(this.textBlock)) : stopReason;
  }

  private interrupt() {
    const { agent, logIfRejected } = this.context.connection;
    logIfRejected(agent.notify('session/cancel', { sessionId: this.id }));
  }
}
