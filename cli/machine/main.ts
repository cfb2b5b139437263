import { randomBytes } from 'node:crypto';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { packageRoot, prepareHome } from '../../shared/base/home.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { parseSetting } from '../../shared/cli-kit/flags.ts';
import { expandCommands, shellQuote } from '../../shared/cli-kit/hint.ts';
import { print, printError } from '../../shared/cli-kit/output.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { MachineName, SshDestination } from '../../shared/config/schema.ts';
import { enrolledMachines, removeEnrolment } from '../../shared/wire/enrolment.ts';
import { peerOfMachine } from '../../shared/wire/frames.ts';
import { tryLoadConfig } from '../common/home.ts';
import { isGatewayRunning } from '../people/effect.ts';
import { lastingNodePath } from '../service/launch.ts';
import { CODE_MINUTES, encodeJoinCode, Installation } from './code.ts';
import { formatMachineTable, listMachines } from './list.ts';
import { findJoinRecord, hasRecords, saveOpenCode } from './records.ts';
import { answerJoin } from './redeem.ts';
import { relay } from './relay.ts';
import { machineTexts } from './texts.ts';

function addMachine({ home, language }: Context, machine: string, { host }: { host?: string }) {
  const texts = machineTexts[language];
  const destination = parseSetting('--host', host ?? `${userInfo().username}@${hostname()}`, SshDestination, language);
  // Throws if this home is not set up, as when CARAKA_HOME is wrong.
  loadConfig(home, CHANNELS);
  if (enrolledMachines(home).includes(machine)) throw new Refusal(texts.taken(machine));
  const paths = [home.root, lastingNodePath(), join(packageRoot(), 'dist', 'caraka.cjs')];
  const installation = Installation.safeParse(paths).data;
  if (!installation) throw new SetupError(texts.oddPath);
  const secret = randomBytes(18).toString('base64url');
  prepareHome(home);
  saveOpenCode(home, machine, {
    secretHash: sha256(secret),
    expiresAt: Date.now() + CODE_MINUTES * 60_000,
    installation,
  });
  printError(texts.runThere(machine, CODE_MINUTES));
  print(`caraka join ${shellQuote(destination)} --code ${encodeJoinCode({ machine, secret, installation })}`);
  if (!host) printError(texts.otherHost);
}

async function showMachines(context: Context, { json = false }) {
  const machines = await listMachines(context);
  if (json) print(JSON.stringify(machines, null, 2));
  else if (machines.length) print(formatMachineTable(context.language, machines).join('\n'));
  else print(expandCommands(machineTexts[context.language].none));
}

async function removeMachine(context: Context, machine: string) {
  const { home, language } = context;
  const texts = machineTexts[language];
  const machines = enrolledMachines(home);
  if (!hasRecords(home, machine)) throw new Refusal(texts.unknown(machine, machines.join(', ')));
  const { authorizedKeysLine } = findJoinRecord(home, machine) ?? {};
  removeEnrolment(home, peerOfMachine(machine));
  if (!machines.includes(machine)) return print(texts.codeCancelled(machine));
  print(texts.removed(machine));
  print(authorizedKeysLine ? `${texts.lineCanGo}\n${authorizedKeysLine}` : texts.loginStays(machine));
  if (tryLoadConfig(home)?.machines?.[machine]) print(texts.rightsStay(machine));
  if (!isGatewayRunning(home)) return;
  const { askGateway } = await import('../bridge/control.ts');
  await askGateway(context, { type: 'machine.removed', machine });
}

export const defineVerb: Verb = (command, context) => {
  const { home, language } = context;
  const { help } = machineTexts[language];
  const parseName = (name: string) => parseSetting('NAME', name, MachineName, language);
  command
    .command('add <name>')
    .description(help.add)
    .option('--host <user@host>', help.host)
    .examples('caraka machine add laptop', 'caraka machine add laptop --host me@server.example.com')
    .action((name, options) => addMachine(context, parseName(name), options));
  command
    .command('list', { isDefault: true })
    .description(help.list)
    .option('--json', cliTexts[language].json)
    .examples('caraka machine list --json')
    .action((options) => showMachines(context, options));
  command
    .command('remove <name>')
    .description(help.remove)
    .examples('caraka machine remove laptop')
    .action((name) => removeMachine(context, parseName(name)));
  command.command('redeem <name>', { hidden: true }).action((name) => answerJoin(context, parseName(name)));
  command.command('relay <name> <id>', { hidden: true }).action(async (name, joinId) => {
    // Exit without flushing: the other side may have stopped reading.
    process.exit(await relay(home, parseName(name), joinId, process.stdin, process.stdout));
  });
  command.examples('caraka machine add laptop', 'caraka machine list', 'caraka machine remove laptop');
};
