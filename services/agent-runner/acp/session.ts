// One session of an ACP agent: its prompts, its updates, and the watch on its mode.
import type { InitializeResponse, PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk';
import type { RunnerTexts } from '../../../shared/texts/runner.ts';
import type { SessionInfo } from '../../../shared/wire/runner.ts';
import type { Image, Listener, Session } from '../agents/agent.ts';
import { Problem } from '../agents/problem.ts';
import type { Site } from '../agents/site.ts';
import { type Connection, Refusal } from './connection.ts';
import { type Offered, Settings } from './settings.ts';

interface Context {
  site: Site;
  texts: RunnerTexts;
  connection: Connection;
  offer: InitializeResponse;
  onClose(): void;
}

const textBlock = (text: string) => ({ type: 'text' as const, text });

export class AcpSession implements Session {
  listener?: Listener;
  readonly takesImages: boolean;
  private readonly settings: Settings;
  private reported: Pick<SessionInfo, 'commands' | 'usage'> = {};
  /** The modes that it may be in. The first is where it starts, and where it is put back. */
  private permitted: string[] = [];
  private switching?: Promise<void>;

  constructor(
    readonly id: string,
    private readonly context: Context,
  ) {
    this.takesImages = context.offer.agentCapabilities?.promptCapabilities?.image === true;
    this.settings = new Settings(id, context.connection);
  }

  /** Puts a session that has just been opened into its first mode. */
  async begin(opened: Offered) {
    const { preset, bypass } = this.context.site;
    this.settings.read(opened);
    const recipe = bypass && preset.acp.bypass ? [preset.acp.bypass.mode] : preset.acp.modes;
    const { current } = this.settings.mode;
    // A preset that names no modes vouches only for the one that the agent starts in.
    this.permitted = recipe.length || current === undefined ? recipe : [current];
    if (recipe[0]) await this.switchTo(recipe[0]);
    return this;
  }

  async configure({ model, mode }: { model?: string; mode?: string }) {
    await this.switching;
    if (model) await this.settings.setModel(model);
    if (mode && mode !== this.settings.mode.current && this.permitted.includes(mode)) await this.switchTo(mode);
    // Changing the model can change the mode.
    await this.watchMode();
  }

  async prompt(texts: string[], images: Image[]) {
    const { connection, site, texts: words } = this.context;
    const prompt = [...images.map((image) => ({ type: 'image' as const, ...image })), ...texts.map(textBlock)];
    const { stopReason } = await connection.guard(
      connection.agent.request<PromptResponse>('session/prompt', { sessionId: this.id, prompt }),
    );
    const cancelled = stopReason === 'cancelled';
    if (cancelled || stopReason === 'end_turn') return { cancelled };
    return { cancelled, problem: (stopReason === 'refusal' ? words.declined : words.cutShort)(site.preset.name) };
  }

  cancel() {
    const { agent, forget } = this.context.connection;
    forget(agent.notify('session/cancel', { sessionId: this.id }));
  }

  async steer(text: string) {
    const { connection, offer } = this.context;
    if (!(offer._meta?.steering as { supported?: boolean } | undefined)?.supported) return false;
    // Without `idleBehavior`, an agent whose turn has just ended would start one that no run watches.
    const params = {
      sessionId: this.id,
      prompt: [textBlock(text)],
      _meta: { steering: { idleBehavior: 'promptRequired' } },
    };
    const reply = await connection.guard(connection.agent.request<{ outcome?: string }>('_session/steering', params));
    return reply?.outcome !== 'promptRequired' && reply?.outcome !== 'failed';
  }

  info(): SessionInfo {
    const { model, mode } = this.settings;
    const asking = this.context.site.bypass ? [] : mode.options.filter(({ value }) => this.permitted.includes(value));
    return {
      ...this.reported,
      model: model && { current: model.current, options: model.options },
      mode: asking.length ? { current: mode.current, options: asking } : undefined,
    };
  }

  close() {
    const { connection, offer, onClose } = this.context;
    this.listener = undefined;
    // An agent that cannot close a session goes on holding it, and so do we.
    if (!offer.agentCapabilities?.sessionCapabilities?.close) return;
    onClose();
    connection.forget(connection.agent.request('session/close', { sessionId: this.id }));
  }

  receive(update: SessionUpdate) {
    const { listener } = this;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'image') listener?.adopt()?.image(update.content);
        break;
      case 'agent_thought_chunk':
        listener?.current()?.thinking();
        break;
      case 'tool_call':
        listener?.adopt()?.toolCall(update);
        break;
      case 'tool_call_update':
        listener?.current()?.toolCall(update);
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
        this.context.connection.forget(this.watchMode());
        break;
      case 'config_option_update':
        this.settings.read(update);
        this.context.connection.forget(this.watchMode());
    }
  }

  private isAstray() {
    const { current } = this.settings.mode;
    return this.permitted.length > 0 && current !== undefined && !this.permitted.includes(current);
  }

  private async watchMode() {
    const [first] = this.permitted;
    await (this.switching ?? (first && this.isAstray() ? this.switchTo(first) : undefined));
  }

  /** An agent that will not go into a permitted mode is ended: it might act without asking. */
  private switchTo(mode: string) {
    const { connection, site, texts } = this.context;
    const giveUp = (detail: string) => {
      const problem = new Problem(texts.wrongMode(site.preset.name, mode, detail));
      void connection.end(problem);
      throw problem;
    };
    this.switching = this.settings.setMode(mode).then(
      () => {
        this.switching = undefined;
        if (this.isAstray()) giveUp('');
      },
      (error) => (error instanceof Refusal ? giveUp(error.detail) : Promise.reject(error)),
    );
    return this.switching;
  }
}
