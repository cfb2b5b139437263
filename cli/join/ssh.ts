// The programs that `caraka join` runs: ssh-keygen, and ssh with the user's own login.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SetupError } from '../../shared/base/errors.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { Cancelled } from '../../shared/cli-kit/dialog.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { EXIT_SSH_FAILED } from '../../shared/ssh/failure.ts';
import { sshArguments } from '../../shared/ssh/ssh.ts';
import { type JoinCode, machineCommand, REPLY_PREFIX, RedeemReply, type RedeemRequest } from '../machine/code.ts';
import { joinTexts } from './texts.ts';

/** Makes a key pair, and leaves no file behind. */
export function makeKeyPair({ home, language }: Context) {
  prepareHome(home);
  const folder = mkdtempSync(join(home.secrets, 'new-key-'));
  const file = join(folder, 'key');
  try {
    const { status, error, stderr } = spawnSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]);
    if (status !== 0) throw new SetupError(joinTexts[language].noKey(error ? messageOf(error) : `${stderr}`.trim()));
    return { privateKey: readFileSync(file, 'utf8'), publicKey: readFileSync(`${file}.pub`, 'utf8').trim() };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function findReply(output: string) {
  const line = output.split('\n').findLast((candidate) => candidate.startsWith(REPLY_PREFIX));
  try {
    return RedeemReply.parse(JSON.parse(line?.slice(REPLY_PREFIX.length) ?? ''));
  } catch {
    return undefined;
  }
}

/**
 * Spends the code on the gateway's machine. ssh keeps the terminal, so that it can ask for a password or about a new
 * host. The secret travels on its standard input, where no process list shows it.
 */
export function redeemCode({ language }: Context, destination: string, code: JoinCode, request: RedeemRequest) {
  const texts = joinTexts[language];
  const command = machineCommand(code.installation, 'redeem', code.machine);
  const { status, signal, stdout } = spawnSync('ssh', sshArguments(destination, command), {
    input: JSON.stringify(request),
    stdio: ['pipe', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  const reply = findReply(stdout ?? '');
  if (!reply && signal === 'SIGINT') throw new Cancelled();
  if (!reply) throw new Refusal(status === EXIT_SSH_FAILED ? texts.noLogin(destination) : texts.noReply(destination));
  if ('refused' in reply) throw new Refusal(texts.refusedCodes[reply.refused](destination, code.machine));
  return reply;
}
