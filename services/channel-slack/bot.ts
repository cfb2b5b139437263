import type { ServedIds } from '../../shared/channel-kit/served.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Client } from './client/client.ts';
import type { Directory } from './directory.ts';
import type { Settings } from './manifest.ts';
import type { SendLog } from './send-log.ts';
import type { StateFile } from './state.ts';
import type { slackTexts } from './texts.ts';

/** The dependencies that are passed to the Slack channel's functions. */
export interface Bot extends Client {
  /** The bot's user id. */
  id: string;
  /** The bot's name, as in `@caraka`. */
  handle: string;
  settings: Settings;
  servedIds: ServedIds;
  stateFile: StateFile;
  sendLog: SendLog;
  directory: Directory;
  /** Resolves to the names of Caraka's commands, once the gateway has listed them. */
  commandNames: Promise<string[]>;
  /**
   * Maps each channel to the person who last sent something there that can have no thread under it, such as a slash
   * command. The channel's next new thread is theirs.
   */
  threadRequesters: Map<string, string>;
  log: Log;
  texts: (typeof slackTexts)['en'];
}

/** A full disk must not stop the chat. It only makes the next start read more history. */
export function saveState({ stateFile, log }: Bot) {
  try {
    stateFile.save();
  } catch (error) {
    log.error('position not saved', { error });
  }
}
