// One session of an ACP agent: its prompts and its updates.
import type {
  ContentBlock,
  InitializeResponse,
  PromptResponse,
  SessionUpdate,
  StopReason,
} from '@agentclientprotocol/sdk';
import type { SessionInfo } from '../../../../shared/wire/runner.ts';
import type { Decision, Image, Listener, OnHistory, Session, ToolCall, Turn } from '../agent.ts';
import type { ImportGuard } from '../imports.ts';
import { defuse } from '../mentions.ts';
import type { AcpSite } from '../spec.ts';
import { CallPaths, isBareRead } from './call-paths.ts';
import type { Connection } from './connection.ts';
import { ModeGuard } from './modes.ts';
import { instructionsAsText } from './recipe.ts';
import { type Offered, Settings } from './settings.ts';
import type { AcpTexts } from './texts.ts';

interface Context {
  site: AcpSite;
  texts: AcpTexts;
  imports: ImportGuard;
  connection: Connection;
  offer: InitializeResponse;
  onClose(closed: Promise<unknown>): void;
}

export class AcpSession implements Session {
  listener?: Listener;
  /** Set while the agent replays the session's past. */
  onHistory?: OnHistory;
  /** Whether it is new, and has yet to be given the workspace's instructions. */
  isUnbriefed = false;
  readonly takesImages: boolean;
  private readonly settings: Settings;
  private reported: Pick<SessionInfo, 'commands' | 'usage'> = {};
  private readonly modes: ModeGuard;
  private readonly paths = new CallPaths();
  /** While a prompt is open: the words that it was interrupted for, with which it goes on. */
  private interjections?: string[];

  constructor(
    readonly id: string,
    private readonly context: Context,
  ) {
    this.takesImages = context.offer.agentCapabilities?.promptCapabilities?.image === true;
    this.settings = new Settings(id, context.connection);
    this.modes = new ModeGuard(this.settings, context);
  }

  /** Puts a session that has just been opened into its first mode. */
  async begin(opened: Offered) {
    this.settings.read(opened);
    await this.modes.begin();
    return this;
  }

  async configure({ model, mode }: { model?: string; mode?: string }) {
    // Changing the model can change the mode, so it comes first.
    if (model) await this.settings.setModel(model);
    await this.modes.ensure(mode);
  }

  async prompt(texts: string[], images: Image[]) {
    const { site, texts: words, imports } = this.context;
    if (!(await imports.beforePrompt(this.listener?.current()))) return { cancelled: true };
    const blocks = [...images.map((image) => ({ type: 'image' as const, ...image })), ...texts.map(this.textBlock)];
    // The agent would take them for a slash command's arguments.
    if (this.isUnbriefed && !texts[0]?.startsWith('/')) {
      this.isUnbriefed = false;
      const instructions = instructionsAsText(site);
      if (instructions) blocks.push(this.textBlock(`\n\n${instructions}`));
    }
    this.interjections = [];
    const stopReason = await this.converse(blocks).finally(() => {
      this.interjections = undefined;
    });
    const cancelled = stopReason === 'cancelled';
    if (cancelled || stopReason === 'end_turn') return { cancelled };
    return { cancelled, problem: (stopReason === 'refusal' ? words.declined : words.cutShort)(site.preset.name) };
  }

  cancel() {
    this.interjections = undefined;
    this.interrupt();
  }

  async steer(text: string, waiting: boolean) {
    const { connection, offer, site } = this.context;
    if (waiting && site.preset.acp.interruptToSteer && this.interjections) {
      this.interjections.push(text);
      this.interrupt();
      return true;
    }
    if (!(offer._meta?.steering as { supported?: boolean } | undefined)?.supported) return false;
    // Without `idleBehavior`, an agent whose turn has just ended would start one that no run watches.
    const params = {
      sessionId: this.id,
      prompt: [this.textBlock(text)],
      _meta: { steering: { idleBehavior: 'promptRequired' } },
    };
    const reply = await connection.guard(connection.agent.request<{ outcome?: string }>('_session/steering', params));
    return reply?.outcome !== 'promptRequired' && reply?.outcome !== 'failed';
  }

  async permit(turn: Turn, call: ToolCall, signal: AbortSignal): Promise<Decision> {
    const paths = await this.paths.of(call);
    const names = paths.map((path) => path.replace(`${this.context.site.workspace.path}/`, ''));
    const title = isBareRead(call) ? [call.title, ...new Set(names)].join(' ') : call.title;
    const decision = await turn.permit({ ...call, title }, signal);
    return decision === 'allow' && !(await this.context.imports.beforeCall(turn, paths)) ? 'reject' : decision;
  }

  info(): SessionInfo {
    const { model, mode } = this.settings;
    const asking = this.context.site.bypass ? [] : mode.options.filter(({ value }) => this.modes.permits(value));
    return {
      ...this.reported,
      model: model && { current: model.current, options: model.options },
      mode: asking.length ? { current: mode.current, options: asking } : undefined,
    };
  }

  async close() {
    const { connection, offer, onClose } = this.context;
    this.listener = undefined;
    // An agent that cannot close a session goes on holding it, and so do we.
    if (!offer.agentCapabilities?.sessionCapabilities?.close) return false;
    const request = connection.promptly(connection.agent.request('session/close', { sessionId: this.id }));
    const closed = request.then(
      () => true,
      () => false,
    );
    onClose(closed);
    return closed;
  }

  receive(update: SessionUpdate) {
    const { listener } = this;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'image') listener?.adopt()?.image(update.content);
        break;
      case 'user_message_chunk':
        if (update.content.type === 'text') this.onHistory?.('user', update.content.text);
        break;
      case 'agent_thought_chunk':
        listener?.current()?.thinking();
        break;
      case 'tool_call':
        this.onHistory?.('tool', '');
        listener?.adopt()?.toolCall(update);
        this.paths.note(update);
        break;
      case 'tool_call_update':
        listener?.current()?.toolCall(update);
        this.paths.note(update);
        break;
      case 'plan':
        listener?.current()?.todos(update.entries.map(({ content, status }) => ({ text: content, state: status })));
        break;
      case 'available_commands_update':
        this.reported.commands = update.availableCommands.map(({ name, description }) => ({ name, description }));
        break;
      case 'usage_update': {
        const { used, size, cost = this.reported.usage?.cost } = update;
        this.reported.usage = { used, size, cost: cost ? { amount: cost.amount, currency: cost.currency } : undefined };
        break;
      }
      case 'current_mode_update':
        this.settings.mode.current = update.currentModeId;
        this.context.connection.forget(this.modes.ensure());
        break;
      case 'config_option_update':
        this.settings.read(update);
        this.context.connection.forget(this.modes.ensure());
    }
  }

  /** All the words that the agent is sent pass through here. */
  private readonly textBlock = (text: string) => ({
    type: 'text' as const,
    text: defuse(text, this.context.site.workspace.path),
  });

  private async converse(prompt: ContentBlock[]): Promise<StopReason> {
    const { agent, guard } = this.context.connection;
    const { stopReason } = await guard(agent.request<PromptResponse>('session/prompt', { sessionId: this.id, prompt }));
    return this.interjections?.length ? this.converse(this.interjections.splice(0).map(this.textBlock)) : stopReason;
  }

  private interrupt() {
    const { agent, forget } = this.context.connection;
    forget(agent.notify('session/cancel', { sessionId: this.id }));
  }
}
