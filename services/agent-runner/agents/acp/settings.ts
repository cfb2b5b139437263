// Tracks and changes a session's model and mode. An agent reports them in ACP's `configOptions`, in its `modes` list,
// or in both.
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
      const selectOptions = option.options.flatMap((optionOrGroup) =>
        'options' in optionOrGroup ? optionOrGroup.options : optionOrGroup,
      );
      const selectableValues = selectOptions.map((choice) => toOption(choice.value, choice));
      const setting = { configId: option.id, current: option.currentValue, options: selectableValues };
      if (option.category === 'model') this.model = setting;
      if (option.category === 'mode') this.mode = setting;
    }
  }

  async setMode(modeId: string) {
    const { agent, awaitWithTimeout } = this.connection;
    const { configId } = this.mode;
    if (configId) return this.setConfigOption(configId, modeId);
    this.mode.current = modeId;
    await awaitWithTimeout(agent.request('session/set_mode', { sessionId: this.sessionId, modeId }));
  }

  /** Switches to the model `value`. Does nothing if the agent does not offer that model. */
  async setModel(value: string) {
    const { configId, current, options = [] } = this.model ?? {};
    if (configId && value !== current && options.some((option) => option.value === value))
      await this.setConfigOption(configId, value);
  }

  private async setConfigOption(configId: string, value: string) {
    const { agent, awaitWithTimeout } = this.connection;
    this.read(
      await awaitWithTimeout(
        agent.request('session/set_config_option', { sessionId: this.sessionId, configId, value }),
      ),
    );
  }
}
