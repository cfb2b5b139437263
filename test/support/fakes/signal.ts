// Signal, as Caraka meets it: a signal-cli that is a real process on stdio, and the server and phones behind it, which
// live in the test. Messages wait on the server while no process runs. It follows signal-cli's source and manual.
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/v4';
import { now, until } from '../until.ts';
import { throttling } from './faults.ts';
import { createDevice, type Run, VERSION } from './signal/device.ts';
import { type Call, createMethods, parseParams, Refusal } from './signal/methods.ts';
import { createPhones, type Sealed } from './signal/phones.ts';
import { BOT, createWorld, numberOf, OWNER, safetyNumberOf } from './signal/world.ts';

export interface SignalOptions {
  /** The round trip to Signal's server, in milliseconds. */
  latency?: number;
  /** Whose account signal-cli is linked to. With OWNER, the owner's chat with Caraka is Note to Self. */
  account?: string;
}

const METHODS_ON_THE_NETWORK = ['send', 'sendTyping', 'remoteDelete'];
const Request = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.int()]),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).default({}),
});

class RateLimit extends Error {
  constructor(readonly seconds: number) {
    super('rate limit');
  }
}

/** Installs the program as the Java build is laid out: a script in bin/ that needs system tools and the lib/ beside it. */
function install(port: number) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'signal-cli-')));
  for (const name of ['bin', 'lib']) mkdirSync(join(folder, name));
  copyFileSync(new URL('signal/signal-cli.mjs', import.meta.url), join(folder, 'lib', 'main.mjs'));
  const script = `#!/bin/sh
unset NODE_OPTIONS
exec '${process.execPath}' "$(dirname "$(readlink -f "$0")")/../lib/main.mjs" ${port} "$@"
`;
  writeFileSync(join(folder, 'bin', 'signal-cli'), script, { mode: 0o755 });
  return folder;
}

export async function startSignal({ latency = 0, account = BOT }: SignalOptions = {}) {
  const world = createWorld(account);
  const device = createDevice(world, respond);
  const accountMethods = createMethods(world, device.retryCache);
  const calls: Call[] = [];
  const faults = new Set<(call: Call) => void>();
  /** Each link that is offered, and what to call when it is scanned or has timed out. */
  const links = new Map<string, { outcome: Promise<boolean>; settle(isScanned: boolean): void }>();
  let lastSealed: Sealed;

  const accountsFile = () =>
    JSON.stringify({
      accounts: [{ path: '100001', environment: 'LIVE', number: numberOf(account), uuid: account }],
      version: 2,
    });

  const methodsWithoutAccount = {
    listAccounts: (_call: Call, run: Run) =>
      device.state.isUnlinked ? [] : run.linkedNumbers.map((number) => ({ number })),
    startLink() {
      if (device.state.isOffline) throw new Refusal(-3, 'Link request error: Connection closed!');
      const deviceLinkUri = `sgnl://linkdevice?uuid=made-up-${world.timestamp()}&pub_key=BMadeUp%2Bkey`;
      let settle = (_isScanned: boolean) => {};
      const outcome = new Promise<boolean>((resolve) => {
        settle = resolve;
      });
      links.set(deviceLinkUri, { outcome, settle });
      return { deviceLinkUri };
    },
    async finishLink(call: Call, run: Run) {
      const params = parseParams(z.strictObject({ deviceLinkUri: z.string(), deviceName: z.string() }), call);
      const link = links.get(params.deviceLinkUri);
      if (!link) throw new Refusal(-1, 'Unknown device link uri.');
      if (!(await link.outcome)) throw new Refusal(-1, 'Link request timed out, please try again.');
      const number = numberOf(account);
      if (run.linkedNumbers.includes(number) && !device.state.isUnlinked)
        throw new Refusal(
          -1,
          `The user ${number} already exists\nDelete "${run.folder}/data/100001" before trying again.`,
        );
      device.state.isUnlinked = false;
      run.linkedNumbers = [number];
      run.order({ files: { [join(run.folder, 'data', 'accounts.json')]: btoa(accountsFile()) } });
      return { number };
    },
  };

  async function carryOut(run: Run, call: Call) {
    if (call.method === 'version') return { version: VERSION };
    const method = (run.number ? accountMethods : methodsWithoutAccount)[call.method];
    if (!method && call.method in accountMethods) throw new Refusal(-32602, 'Method requires valid account parameter');
    if (!method) throw new Refusal(-32601, 'Method not implemented');
    if (!METHODS_ON_THE_NETWORK.includes(call.method)) return method(call, run);
    if (latency) await sleep(latency / 2);
    try {
      if (device.state.isOffline) call.failure = { type: 'NETWORK_FAILURE' };
      for (const fault of faults) fault(call);
      await call.startAfter;
      return method(call, run);
    } catch (error) {
      if (!(error instanceof RateLimit)) throw error;
      return method({ ...call, failure: { type: 'RATE_LIMIT_FAILURE', retryAfterSeconds: error.seconds } }, run);
    } finally {
      if (latency || call.holdMs) await sleep(latency / 2 + (call.holdMs ?? 0));
      await call.holdUntil;
    }
  }

  async function respond(run: Run, line: string, files: object) {
    const { id, method, params } = Request.parse(JSON.parse(line));
    const call: Call = { method, params, files: { ...files }, t: now() };
    calls.push(call);
    const answer = await carryOut(run, call).then(
      (result) => ({ result }),
      (error) => {
        if (!(error instanceof Refusal)) throw error;
        const { code, message, response } = error;
        call.error = message;
        return { error: { code, message, data: response ? { response } : null } };
      },
    );
    run.order({ out: JSON.stringify({ jsonrpc: '2.0', ...answer, id }) });
  }

  function post(sealed: Sealed) {
    lastSealed = sealed;
    function arrive() {
      device.queue.push(sealed);
      device.pump();
    }
    if (latency) setTimeout(arrive, latency / 2);
    else arrive();
  }

  function setOffline(isOffline: boolean) {
    device.state.isOffline = isOffline;
    device.pump();
  }

  async function settleLink(isScanned: boolean) {
    const [uri, link] = await until('a link to be offered', () => [...links].at(-1));
    await until('signal-cli to wait for the phone', () => calls.some(({ params }) => params.deviceLinkUri === uri));
    links.delete(uri);
    link.settle(isScanned);
    return uri;
  }

  const server = createServer(device.accept).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const installFolder = install((server.address() as AddressInfo).port);
  const exitAll = (exit: number, err?: string) => {
    for (const run of device.runs) run.order({ err, exit });
  };

  return {
    ...createPhones(world, post),
    world,
    account: { uuid: account, number: numberOf(account) },
    /** The path of the program. Put its folder on PATH to have it found. */
    program: join(installFolder, 'bin', 'signal-cli'),
    /** Every request, oldest first. */
    calls,
    /** Each of the account's messages is pushed here when the phones get it. */
    shown: world.shown,
    /** Every text that was on a screen at some time. */
    glimpsed: world.glimpsed,
    /** The account's messages that are still in a chat. */
    view: (chat = OWNER) => world.shown.filter(({ to, deleted }) => to === chat && !deleted),
    /** The processes that run now, and all that ever started. */
    running: () => [...device.runs],
    started: device.started,
    /** How many messages the server still holds. */
    waiting: () => device.queue.length,
    redeliver: (sealed = lastSealed) => post(sealed),

    /** Writes the data folder that linking leaves. */
    linkTo({ secrets }: { secrets: string }) {
      const path = join(secrets, 'signal', 'data', 'accounts.json');
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, accountsFile(), { mode: 0o600 });
    },
    /** The phone scans the newest link, or that link times out. Both resolve to the link. */
    scan: () => settleLink(true),
    expireLink: () => settleLink(false),
    /** The phone removes the linked device. */
    unlink() {
      device.state.isUnlinked = true;
      exitAll(0, 'WARN  ManagerImpl - Authentication failed, closing');
    },

    /**
     * The person registers again with a new key. Returns their new safety number. With `acceptedOnPhone`, the account's
     * phone accepts the key and syncs it, so that signal-cli trusts it without a word.
     */
    changeKey(uuid: string, { acceptedOnPhone = false } = {}) {
      world.currentKeys.set(uuid, world.keyOf(uuid) + 1);
      if (acceptedOnPhone) world.learnKey(uuid).trustLevel = 'TRUSTED_UNVERIFIED';
      return safetyNumberOf(uuid, world.keyOf(uuid));
    },

    /** Shows each send to `fault`, which may set the call's fields or throw a Refusal. Returns how to stop that. */
    intercept(fault: (call: Call) => void) {
      faults.add(fault);
      return () => faults.delete(fault);
    },
    /** From the first send that matches, those that match are refused for that long. Returns how to count them. */
    throttle(matches: (call: Call) => boolean, seconds: number) {
      let refusalCount = 0;
      const refuseIfEarly = throttling(matches, seconds, (secondsLeft) => {
        refusalCount++;
        return new RateLimit(secondsLeft);
      });
      faults.add(refuseIfEarly);
      return () => refusalCount;
    },
    /** While the network is down, sends fail, nothing arrives, and signal-cli cannot start. */
    setOffline,
    outage(ms: number) {
      setOffline(true);
      setTimeout(setOffline, ms, false).unref();
    },
    /** Every process ends with an error. */
    crash: () => exitAll(2, 'java.lang.OutOfMemoryError: Java heap space'),
    /** Each start writes this and exits, until it is called with nothing. */
    failStarts(lastWords?: string, exitCode = 1) {
      device.state.startFailure = lastWords ? [lastWords, exitCode] : undefined;
    },

    async close() {
      exitAll(0);
      await new Promise((resolve) => server.close(resolve));
      rmSync(installFolder, { recursive: true, force: true });
    },
  };
}
