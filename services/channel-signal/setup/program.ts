// Finds the user's signal-cli, and proves that it starts.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupError } from '../../../shared/base/errors.ts';
import { expandTilde } from '../../../shared/base/home.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { findProgram } from '../../../shared/presets/presets.ts';
import { startSignalCli } from '../client/client.ts';
import { SignalCliEnded } from '../client/launch.ts';
import { RpcError } from '../client/protocol.ts';
import { signal } from '../manifest.ts';
import { initSignalTexts } from './texts.ts';

const PROGRAM_NAME = 'signal-cli';
const OLDEST_VERSION = '0.14';

/** Makes a `catch` handler that turns a failure of signal-cli into an error that names the cause and the next step. */
export const explainFailure =
  ({ language }: Setup) =>
  (error: unknown): never => {
    if (!(error instanceof SignalCliEnded || error instanceof RpcError)) throw error;
    const reason = error instanceof SignalCliEnded ? error.reason : 'other';
    throw new SetupError(initSignalTexts[language].failures[reason](escapeControls(error.message)));
  };

/** Starts signal-cli on an empty folder, so that it neither waits for a running bridge's account nor takes messages. */
async function versionOf(program: string, javaHome: string | undefined, abortSignal: AbortSignal) {
  const folder = mkdtempSync(join(tmpdir(), 'caraka-'));
  try {
    const signalCli = await startSignalCli({ program, javaHome, folder, signal: abortSignal });
    await signalCli.stop();
    return signalCli.version;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const fullPathOf = (path: unknown) => (path ? resolve(expandTilde(`${path}`)) : undefined);

/** Resolves to the settings that start signal-cli. They are full paths, since a service has a bare environment. */
export async function findSignalCli(setup: Setup) {
  const { language, flags, dialog, config } = setup;
  const texts = initSignalTexts[language];
  const settings = settingsOf(config, signal);
  const javaHome = fullPathOf(flags.javaHome ?? settings?.javaHome ?? process.env.JAVA_HOME);

  async function tryProgram(nameOrPath: string) {
    const program = findProgram(nameOrPath.includes('/') ? resolve(expandTilde(nameOrPath)) : nameOrPath);
    if (!program) throw new SetupError(texts.failures.missing(escapeControls(nameOrPath)));
    const version = await dialog
      .wait(texts.starting, (abortSignal) => versionOf(program, javaHome, abortSignal))
      .catch(explainFailure(setup));
    dialog.done(`signal-cli ${escapeControls(version)} (${program})`);
    if (version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0) dialog.warn(texts.old(OLDEST_VERSION));
    return { program, javaHome };
  }

  return tryProgram(`${flags.signalCli ?? settings?.program ?? PROGRAM_NAME}`).catch((error) => {
    if (!dialog.interactive || !(error instanceof SetupError)) throw error;
    dialog.warn(error.message);
    return dialog.ask(texts.whereIsIt, tryProgram, { otherwise: PROGRAM_NAME });
  });
}
