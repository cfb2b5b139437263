// `caraka machine redeem`: the far end of `caraka join`, which runs it with the user's own ssh login.
import { appendFileSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { messageOf } from '../../shared/base/errors.ts';
import { readText } from '../../shared/base/files.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { print } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { enrol } from '../../shared/wire/enrolment.ts';
import { peerOfMachine } from '../../shared/wire/frames.ts';
import { authorizedKeysLine, joinIdOf, REPLY_PREFIX, type RedeemReply, RedeemRequest } from './code.ts';
import { findOpenCode, saveJoinRecord, spendCode } from './records.ts';

function addToAuthorizedKeys(line: string) {
  const folder = join(homedir(), '.ssh');
  const file = join(folder, 'authorized_keys');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const endsInsideLine = /[^\n]$/.test(readText(file) ?? '');
  appendFileSync(file, `${endsInsideLine ? '\n' : ''}${line}\n`, { mode: 0o600 });
}

function redeem(
  { home, language }: Context,
  machine: string,
  { secret, publicKey, authorize }: RedeemRequest,
): RedeemReply {
  const code = findOpenCode(home, machine);
  if (code?.secretHash !== sha256(secret)) return { refused: 'unknown' };
  if (code.expiresAt <= Date.now()) return { refused: 'expired' };
  if (!spendCode(home, machine)) return { refused: 'unknown' };
  const line = publicKey && authorizedKeysLine({ machine, secret, installation: code.installation }, publicKey);
  saveJoinRecord(home, machine, { joinId: joinIdOf(secret), authorizedKeysLine: line });
  const enrolment = enrol(home, peerOfMachine(machine), 'runner');
  try {
    if (line && authorize) addToAuthorizedKeys(line);
    return { enrolment, language };
  } catch (error) {
    return { enrolment, language, authorizeError: messageOf(error) };
  }
}

export async function answerJoin(context: Context, machine: string) {
  const request = RedeemRequest.safeParse(await json(process.stdin).catch(() => undefined)).data;
  const reply: RedeemReply = request ? redeem(context, machine, request) : { refused: 'unknown' };
  print(`\n${REPLY_PREFIX}${JSON.stringify(reply)}`);
}
