// A session's model and mode. Agents offer them as config options, as lists of their own, or both.
import type { SessionConfigOption, SessionModeState } from '@agentclientprotocol/sdk';
import type { SessionInfo } from '../../../../shared/wire/runner.ts';
import type { Connection } from './connection.ts';

type Setting = NonNullable<SessionInfo['model']> & { configId?: string };

export interface OfferedSettings {
  modes?: SessionModeState | null;
  configOptions?: SessionConfigOption[] | null;
}

const toOption = (value: string, { name, description }: { name: string; description?: string | null }) => ({
  value,
  label: name,
  description: description ?? undefined,
});

export class Settings {
  model?: Setting;
  mode: Setting = { options: [] };

  constructor(
    private readonly sessionId: string,
    private readonly connection: Connection,
  ) {}

  read({ modes, configOptions }: OfferedSettings) {
    if (modes) {
      this.mode.current = modes.currentModeId;
      this.mode.options = modes.availableModes.map((mode) => toOption(mode.id, mode));
    }
    for (const option of configOptions ?? []) {
      if (option.type !== 'select') continue;
      const choices = option.options.flatMap((each) => ('options' in each ? each.options : each));
      const options = choices.map((choice) => toOption(choice.value, choice));
      const setting = { configId: option.id, current: option.currentValue, options };
      if (option.category === 'model') this.model = setting;
      if (option.category === 'mode') this.mode = setting;
    }
  }

  async setMode(modeId: string) {
    const { agent, awaitWithTimeout } = this.connection;
    const { configId } = this.mode;
    if (configId) return this.set(configId, modeId);
    this.mode.current = modeId;
    await awaitWithTimeout(agent.request('session/set_mode', { sessionId: this.sessionId, modeId }));
  }

  /** Leaves the model as it is unless the agent offers that one. */
  async setModel(value: string) {
    const { configId, current, options = [] } = this.model ?? {};
    if (configId && value !== current && options.some((option) => option.value === value))
      await this.set(configId, value);
  }

  private async set(configId: string, value: string) {
    const { agent, awaitWithTimeout } = this.connection;
    this.read(
      await awaitWithTimeout(
        agent.request('session/set_config_option', { sessionId: this.sessionId, configId, value }),
      ),
    );
  }
}
