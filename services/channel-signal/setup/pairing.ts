// Finds the UUID of whoever will send tasks. Signal's apps do not show it, so only a link or a message can reveal it.
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { type Person, pair } from '../../../shared/cli-kit/pairing.ts';
import { sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { serviceOf } from '../../../shared/config/manifest.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import type { Account } from '../account.ts';
import { startSignalCli } from '../client/client.ts';
import type { Installation } from '../client/launch.ts';
import { readEnvelope } from '../envelope.ts';
import { signal } from '../manifest.ts';
import { explainFailure } from './program.ts';
import { initSignalTexts } from './texts.ts';

/** No link can fill in a message on Signal, so the code is short enough for a person to type. */
const CODE_LENGTH = 8;

/** Runs signal-cli until someone sends the code. What allowed senders write meanwhile is left for the bridge. */
async function awaitCode(setup: Setup, installation: Installation, account: Account, code: string, abort: AbortSignal) {
  const allowedSenders = sendersOf(setup.config, signal.name);
  let onCode = (_sender: Person) => {};
  const codeSender = new Promise<Person>((resolve) => {
    onCode = resolve;
  });
  const signalCli = await startSignalCli({
    ...installation,
    number: account.number,
    signal: abort,
    onReceive({ envelope }, done) {
      const written = readEnvelope(envelope, account.uuid);
      if (!written?.chat) return done();
      const isCode = !written.chat.room && written.content.message?.trim().toLowerCase() === code;
      // A mistyped code must not become its sender's first task.
      if (isCode || !allowedSenders.includes(written.sender.id)) done();
      if (isCode) onCode(written.sender);
    },
  });
  abort.addEventListener('abort', () => signalCli.stop());
  try {
    return await Promise.race([codeSender, signalCli.ended.then((ending) => Promise.reject(ending))]);
  } finally {
    await signalCli.stop();
  }
}

export async function pairSender(setup: Setup, installation: Installation, account: Account) {
  const { home, language, dialog, config } = setup;
  const texts = initSignalTexts[language];
  const ways = (['self', 'other'] as const).map((value) => ({ value, ...texts.ways[value] }));
  const isAccountPaired = sendersOf(config, signal.name).includes(account.uuid);
  // The owner of the account has proved who they are by scanning the link.
  if (!isAccountPaired && (await dialog.choose(texts.whoSends(account.number), ways, 'self')) === 'self')
    return account.uuid;
  if (isUp(home, serviceOf(signal)))
    throw new Refusal(texts.stopToPair(commandLineFor('people invite NAME'), commandLineFor('stop')));
  const person = await pair(setup, {
    codeLength: CODE_LENGTH,
    invite: (code) => dialog.say(texts.sendCode(account.number, code)),
    hint: texts.waitingForCode,
    listen: (code, abort) => awaitCode(setup, installation, account, code, abort).catch(explainFailure(setup)),
  });
  return person.id;
}
