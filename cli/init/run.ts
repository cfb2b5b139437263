// Runs `caraka init`: asks every question first, and only then saves anything.

import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { intro, outro } from '@clack/prompts';
import { CHANNELS } from '../../services/channels.ts';
import { writeAtomically } from '../../shared/base/files.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { editConfig } from '../../shared/cli-kit/config-file.ts';
import { mayPromptUser, openDialog } from '../../shared/cli-kit/dialog.ts';
import { parseSetting } from '../../shared/cli-kit/flags.ts';
import { commandLineFor, expandCommands } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { withTilde } from '../../shared/cli-kit/paths.ts';
import type { Flags, Setup, SetupChange } from '../../shared/cli-kit/step.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { idsServedOn } from '../../shared/config/people.ts';
import { GeneralSettings } from '../../shared/config/schema.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { describeContainment, probeContainment } from '../../shared/runtime/containment.ts';
import { restart } from '../bridge/services.ts';
import { tryLoadConfig } from '../common/home.ts';
import { refuseOnJoinedMachine } from '../common/joined.ts';
import { endUnfinishedSetup } from '../common/unfinished-setup.ts';
import { CHANNEL_SETUPS } from './channels.ts';
import { checkMachine } from './machine.ts';
import { chooseMemory } from './memory.ts';
import { servicesWithNewSecrets } from './new-secrets.ts';
import { chooseWorkspaceAndAgent } from './workspace-and-agent.ts';

const LANGUAGES = [
  { value: 'en', label: 'English' },
  { value: 'id', label: 'Bahasa Indonesia' },
] as const;

/** When only these flags are given and a channel is already paired, set-up skips the channel step. */
const NON_CHANNEL_FLAGS = ['workspace', 'agent', 'install', 'sandbox', 'language', 'memory', 'memoryEndpoint', 'proxy'];

async function chooseChannel({ config, flags, dialog, language }: Setup, requestedChannel?: string) {
  const pairedChannel = CHANNEL_SETUPS.find(({ name }) => idsServedOn(config, name).length);
  const passedFlags = Object.keys(flags).filter((flag) => flag !== 'input');
  if (
    !requestedChannel &&
    pairedChannel &&
    passedFlags.length &&
    passedFlags.every((flag) => NON_CHANNEL_FLAGS.includes(flag))
  )
    return;
  const choices = CHANNEL_SETUPS.map(({ name, title }) => ({ value: name, label: title }));
  const channelName =
    requestedChannel ??
    (await dialog.choose(initTexts[language].channel, choices, (pairedChannel ?? CHANNEL_SETUPS[0]).name));
  return CHANNEL_SETUPS.find(({ name }) => name === channelName);
}

function save({ home, language, flags, config }: Setup, changes: SetupChange[]) {
  // Read the config again, to keep any edit that the user made by hand during the questions.
  const configEdit = editConfig(home, CHANNELS);
  if (configEdit.isNew) configEdit.set(['version'], 1);
  if (configEdit.isNew || language !== configEdit.before.language) configEdit.set(['language'], language);
  for (const change of changes) change.edit?.(configEdit);
  if (flags.proxy) configEdit.set(['proxy'], config.proxy);
  // Secrets are written first, so that a crash never leaves a config without the secrets that it needs.
  configEdit.save(() => {
    prepareHome(home);
    chmodSync(home.secrets, 0o700);
    for (const [name, secret] of changes.flatMap(({ secrets = {} }) => Object.entries(secrets)))
      writeAtomically(join(home.secrets, name), `${secret}\n`);
  });
}

export async function runInit({ home, language: defaultLanguage }: Context, flags: Flags, channelName?: string) {
  const isInteractive = mayPromptUser(flags) && flags.tokenFile !== '-';
  let language = flags.language ?? defaultLanguage;
  let isSaved = false;
  let servicesToRestart: string[] = [];
  try {
    const { before: existingConfig, isNew } = editConfig(home, CHANNELS);
    const proxy = parseSetting('--proxy', flags.proxy ?? existingConfig.proxy, GeneralSettings.shape.proxy, language);
    const isJoined = Boolean(existingConfig.gateway);
    if (channelName || flags.tokenFile || flags.allowFrom || flags.memory)
      refuseOnJoinedMachine({ home, language }, 'init');
    if (isInteractive) intro('Caraka');
    if (isNew && !flags.language)
      language = await openDialog(isInteractive, language).choose('Language / Bahasa', [...LANGUAGES], language);
    const dialog = openDialog(isInteractive, language);
    const setup = { home, language, flags, dialog, isNew, config: { ...existingConfig, proxy } };
    const texts = initTexts[language];

    await checkMachine(setup);
    const containment = probeContainment(existingConfig.containment);
    dialog[containment.state === 'on' ? 'done' : 'warn'](describeContainment(containment, language));
    const channel = isJoined ? undefined : await chooseChannel(setup, channelName);
    // A finished config that has no workspace has said that it needs none.
    const needsNoWorkspace = !existingConfig.workspaces.length && tryLoadConfig(home) !== undefined;
    if (needsNoWorkspace && !isInteractive) flags.workspace ??= false;
    const configChanges = await chooseWorkspaceAndAgent(setup, {
      offerAnother: Boolean(channel && !channelName),
      isOptional: needsNoWorkspace,
    });
    if (!isJoined) configChanges.push(await chooseMemory(setup));
    const connection = await channel?.connect(setup);
    if (connection) configChanges.push(connection);

    servicesToRestart = servicesWithNewSecrets(home, configChanges);
    save(setup, configChanges);
    isSaved = true;
    dialog.done(texts.saved(withTilde(home.config)));
    for (const change of configChanges) await change.afterwards?.();

    if (!isJoined && tryLoadConfig(home)?.workspaces.length === 0) dialog.say(expandCommands(texts.workspace.none));
    const startHint = readBridge(home).running ? texts.running : texts.start(commandLineFor('start'));
    dialog.say([!flags.beforeStart && startHint, connection?.next].filter(Boolean).join('\n'));
    if (isInteractive) outro(texts.ready);
  } catch (error) {
    endUnfinishedSetup(error, { language, isInteractive, isSaved });
  }
  if (servicesToRestart.length) await restart({ home, language }, servicesToRestart);
}
