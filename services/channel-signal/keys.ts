// Tells the gateway when a person's key, and so their safety number, has changed.
// signal-cli refuses a changed key in both directions until it is told to trust it. But it also takes over, without a
// word, any key that the account's phone has accepted. So each person's key is remembered here too, and compared.
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import { sha256 } from '../../shared/base/ids.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import type { ServedIds } from '../../shared/channel-kit/served.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Account } from './account.ts';
import type { SignalCli } from './client/client.ts';
import type { Identity } from './client/protocol.ts';

/** With backoff, these take about a minute. */
const MAX_LOOKS_FOR_NEW_KEY = 32;

export type KeyWatch = ReturnType<typeof createKeyWatch>;

export function createKeyWatch(stateFolder: string, account: Account, servedIds: ServedIds, log: Log) {
  const file = join(stateFolder, 'keys.json');
  const fingerprints = readJsonFile<Record<string, string>>(file) ?? {};
  /** Each call that signal-cli is sending, and its chat. */
  const sends = new Map<Promise<unknown>, string>();
  let say: Say | undefined;

  function remember(uuid: string, { fingerprint }: Identity) {
    if (fingerprints[uuid] === fingerprint) return;
    fingerprints[uuid] = fingerprint;
    try {
      writeAtomically(file, JSON.stringify(fingerprints));
    } catch (error) {
      log.error('keys not written', { error });
    }
  }

  async function report(user: string, { fingerprint, safetyNumber, addedTimestamp }: Identity) {
    const id = `key/${sha256([account.uuid, user, fingerprint, addedTimestamp].join()).slice(0, 32)}`;
    const reply = await say?.({ type: 'identity.changed', user, safetyNumber }, id);
    if (!reply || reply.refused) throw new Error('the gateway did not take a changed safety number');
  }

  /** Reports the person's key if it is new. Resolves to it in that case. */
  async function reportIfChanged(cli: SignalCli, uuid: string) {
    const [identity] = await cli.call('listIdentities', { number: uuid });
    if (!identity) return undefined;
    const { trustLevel, fingerprint } = identity;
    const hasChanged = trustLevel === 'UNTRUSTED' || fingerprint !== (fingerprints[uuid] ?? fingerprint);
    if (hasChanged) await report(uuid, identity);
    remember(uuid, identity);
    return hasChanged ? identity : undefined;
  }

  const isWatched = (uuid: string) => uuid !== account.uuid && servedIds().includes(uuid);

  /** Resolves to whether the key had changed. By then the gateway knows, and signal-cli takes the new key. */
  async function check(cli: SignalCli, uuid: string) {
    const newKey = isWatched(uuid) ? await reportIfChanged(cli, uuid) : undefined;
    if (newKey?.trustLevel === 'UNTRUSTED') {
      // signal-cli looks at the key only after it has uploaded a message's file, and must still refuse it then.
      await Promise.allSettled([...sends].flatMap(([call, chatId]) => (chatId === uuid ? call : [])));
      // Naming the safety number instead would mark it as verified on the account's phone, which nobody has done.
      await cli.call('trust', { recipient: uuid, trustAllKnownKeys: true });
      // That trusted whichever key is the newest, and yet another may have come while the gateway was away.
      await reportIfChanged(cli, uuid);
    }
    return newKey !== undefined;
  }

  return {
    check,
    isWatched,
    noteSend(chatId: string, call: Promise<unknown>) {
      const forget = () => sends.delete(call);
      sends.set(call, chatId);
      call.then(forget, forget);
    },
    reportThrough(gatewaySay: Say) {
      say = gatewaySay;
    },
    async checkEveryone(cli: SignalCli) {
      for (const uuid of servedIds()) await check(cli, uuid);
    },
    /** signal-cli tells of a message under a new key before it has fetched that key. */
    async awaitChange(cli: SignalCli, uuid: string) {
      const fingerprintBefore = fingerprints[uuid];
      for (let look = 0; look < MAX_LOOKS_FOR_NEW_KEY && isWatched(uuid); look++) {
        if ((await check(cli, uuid)) || (fingerprintBefore && fingerprints[uuid] !== fingerprintBefore)) return;
        await wait(backoffMs(look));
      }
    },
  };
}
