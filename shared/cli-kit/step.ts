// A step of set-up asks its questions and returns a Change. cli/init/run.ts saves all the changes at the end.

import type { Option } from 'commander';
import type { Language } from '../base/catalogue.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Config } from '../config/schema.ts';
import type { ConfigEdit } from './config-file.ts';
import type { Dialog } from './dialog.ts';
import type { Context } from './verb.ts';

/** The command-line flags of `caraka init`. */
export interface Flags {
  /** False for `--no-workspace`. */
  workspace?: string | false;
  agent?: string;
  install?: boolean;
  sandbox?: boolean;
  language?: Language;
  memory?: Config['memory']['provider'];
  memoryEndpoint?: string;
  tokenFile?: string;
  allowFrom?: string[];
  apiRoot?: string;
  proxy?: string;
  input?: boolean;
  /** Set when the bridge starts right after set-up, so that set-up does not tell the user to start it. */
  beforeStart?: boolean;
  /** Any further flag that a channel's set-up defines. */
  [name: string]: unknown;
}

/** What every step of set-up is given. */
export interface Setup extends Context {
  flags: Flags;
  dialog: Dialog;
  /** The existing config, with defaults and `--proxy` applied. It may still lack a workspace or a channel's senders. */
  config: Config;
  /** Whether there is no config file yet. */
  isNew: boolean;
}

/** What one step of set-up wants saved: config edits and secrets. */
export interface SetupChange {
  edit?(config: ConfigEdit): void;
  /** The secrets to save, by the name of their file in secrets/. */
  secrets?: Record<string, string>;
  /** Runs once the config and secrets are saved. */
  afterwards?(): Promise<void>;
}

/** The result of setting up a channel: the changes to save, and what the user should do next. */
export interface ChannelSetupResult extends SetupChange {
  /** The closing message of set-up, which tells the user where to send their first task. */
  next: string;
}

/** One line of the report of `caraka doctor`. */
export interface Diagnosis {
  status: 'ok' | 'warn' | 'fail';
  message: string;
}

export interface ChannelSetup extends ChannelManifest {
  /**
   * The channel's own command-line flags. Every channel already has `--token-file`, `--allow-from` and `--api-root`.
   */
  flags?(language: Language): Option[];
  connect(setup: Setup): Promise<ChannelSetupResult>;
  /**
   * A channel's own check for `caraka doctor`. If it is absent or returns undefined, `caraka doctor` checks the channel
   * by calling `connect`.
   */
  diagnose?(context: Context, config: Config): Diagnosis[] | undefined;
}
