// Runs `caraka join`. It asks every question and checks the new config first, since the code can be spent only once.

import { intro, outro } from '@clack/prompts';
import { CHANNELS } from '../../services/channels.ts';
import { messageOf, SetupError } from '../../shared/base/errors.ts';
import { writeAtomically } from '../../shared/base/files.ts';
import { editConfig } from '../../shared/cli-kit/config-file.ts';
import { mayPromptUser, openDialog } from '../../shared/cli-kit/dialog.ts';
import { parseSetting } from '../../shared/cli-kit/flags.ts';
import { commandLineFor, expandCommands } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { escapeControls } from '../../shared/cli-kit/output.ts';
import { withTilde } from '../../shared/cli-kit/paths.ts';
import type { Flags, Setup, SetupChange } from '../../shared/cli-kit/step.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { formatKeyPath } from '../../shared/config/issues.ts';
import { gatewayOnlySettingsIn } from '../../shared/config/joined.ts';
import { type GatewayAddress, SshDestination } from '../../shared/config/schema.ts';
import { findProgram } from '../../shared/presets/presets.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { loginFilesOf } from '../../shared/ssh/ssh.ts';
import { sshTexts } from '../../shared/ssh/texts.ts';
import { enrolledMachines, removeEnrolment, saveEnrolment } from '../../shared/wire/enrolment.ts';
import { peerOfMachine } from '../../shared/wire/frames.ts';
import { endUnfinishedSetup } from '../common/unfinished-setup.ts';
import { checkMachine } from '../init/machine.ts';
import { chooseWorkspaceAndAgent } from '../init/workspace-and-agent.ts';
import { authorizedKeysLine, decodeJoinCode, type JoinCode, relayCommandOf } from '../machine/code.ts';
import { probeGateway } from './probe.ts';
import { makeKeyPair, redeemCode } from './ssh.ts';
import { joinTexts } from './texts.ts';

export interface JoinFlags extends Flags {
  code: string;
  authorize?: boolean;
  useMyKey?: boolean;
  yes?: boolean;
}

function refuseGatewayHome({ home, language, config }: Setup) {
  const texts = joinTexts[language];
  const settings = gatewayOnlySettingsIn(config).map(formatKeyPath);
  if (settings.length) throw new SetupError(texts.isGateway(home.config, settings.join(', ')));
  if (config.gateway) return;
  const machines = enrolledMachines(home);
  if (machines.length) throw new SetupError(texts.hasMachines(machines.join(', ')));
  if (readBridge(home).running) throw new Refusal(texts.stopFirst);
}

/** Makes this machine's own key, and asks whether its line may be added on the gateway's machine. */
async function prepareOwnKey(setup: Setup, { authorize }: JoinFlags, destination: string, code: JoinCode) {
  const { dialog, language } = setup;
  const texts = joinTexts[language];
  const keyPair = makeKeyPair(setup);
  const line = authorizedKeysLine(code, keyPair.publicKey);
  if (!authorize && dialog.interactive) {
    dialog.say(texts.aboutKey);
    dialog.show(line);
  }
  return { ...keyPair, line, authorize: authorize ?? (await dialog.confirm(texts.mayAuthorize(destination))) };
}

function editToJoin({ home, language }: Setup, gateway: GatewayAddress, changes: SetupChange[]) {
  // Read the config again, to keep any edit that the user made by hand during the questions.
  const edit = editConfig(home, CHANNELS);
  if (edit.isNew) {
    edit.set(['version'], 1);
    edit.set(['language'], language);
  }
  edit.set(['gateway'], gateway);
  for (const change of changes) change.edit?.(edit);
  return edit;
}

async function reportNextSteps(setup: Setup, gateway: GatewayAddress, lineToAdd?: string) {
  const { home, dialog, language } = setup;
  const texts = joinTexts[language];
  if (lineToAdd) {
    dialog.say(texts.addByHand(gateway.ssh));
    dialog.show(lineToAdd);
  } else {
    const problem = await probeGateway(setup, gateway);
    if (problem) dialog.warn(escapeControls(problem));
    else dialog.done(texts.reachable);
  }
  if (!editConfig(home, CHANNELS).before.workspaces.length) dialog.say(expandCommands(texts.noWorkspace));
  if (readBridge(home).running) dialog.say(texts.restart(commandLineFor('ctl restart')));
  else dialog.say(texts.start(commandLineFor('start'), commandLineFor('service --help')));
}

async function join(setup: Setup, flags: JoinFlags, destination: string, code: JoinCode) {
  const { home, language, dialog, config } = setup;
  const texts = joinTexts[language];
  const { machine, secret } = code;
  const gateway = { ssh: destination, machine };
  await checkMachine(setup);
  const changes = await chooseWorkspaceAndAgent(setup, { isOptional: true });
  const key = flags.useMyKey ? undefined : await prepareOwnKey(setup, flags, destination, code);
  const edit = editToJoin(setup, gateway, changes);
  edit.check();

  dialog.say(texts.loggingIn(destination));
  const request = { secret, publicKey: key?.publicKey, authorize: key?.authorize ?? false };
  const { enrolment, authorizeError, language: chatLanguage } = redeemCode(setup, destination, code, request);
  // The runner writes part of every card, so it must speak the chat's language.
  if (edit.isNew || edit.before.language !== chatLanguage) edit.set(['language'], chatLanguage);
  try {
    edit.save(() => {
      const files = loginFilesOf(home, machine);
      for (const name of [config.gateway?.machine ?? machine, machine]) removeEnrolment(home, peerOfMachine(name));
      saveEnrolment(home, peerOfMachine(machine), enrolment);
      if (key) writeAtomically(files.key, key.privateKey);
      else writeAtomically(files.relayCommand, relayCommandOf(code));
    });
  } catch (error) {
    removeEnrolment(home, peerOfMachine(machine));
    throw new Refusal(texts.notSaved(messageOf(error), destination, machine));
  }
  dialog.done(texts.joined(destination, machine, withTilde(home.config)));
  if (authorizeError) dialog.warn(texts.notAuthorized(escapeControls(authorizeError)));
  await reportNextSteps(setup, gateway, key?.authorize && !authorizeError ? undefined : key?.line);
  return changes;
}

export async function runJoin(context: Context, destinationArgument: string, flags: JoinFlags) {
  const { home, language } = context;
  const texts = initTexts[language];
  const destination = parseSetting('DESTINATION', destinationArgument, SshDestination, language);
  const code = decodeJoinCode(flags.code);
  if (!code) throw new SetupError(joinTexts[language].badCode);
  if (!findProgram('ssh')) throw new SetupError(sshTexts[language].noSsh);
  const dialog = openDialog(mayPromptUser({ input: !flags.yes }), language);
  const { before: config, isNew } = editConfig(home, CHANNELS);
  const setup = { ...context, flags, dialog, config, isNew };
  refuseGatewayHome(setup);

  let hasJoined = false;
  try {
    if (dialog.interactive) intro('Caraka');
    const changes = await join(setup, flags, destination, code);
    hasJoined = true;
    for (const change of changes) await change.afterwards?.();
    if (dialog.interactive) outro(texts.ready);
  } catch (error) {
    endUnfinishedSetup(error, { language, isInteractive: dialog.interactive, isSaved: hasJoined });
  }
}
