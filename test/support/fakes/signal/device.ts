// The life of a signal-cli process: its arguments, the account's lock, and how it takes messages from the server.
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { envelopeOf, type Sealed } from './phones.ts';
import { numberOf, type World } from './world.ts';

export const VERSION = '0.14.6';
/** After it has refused a message, signal-cli fetches the sender's profile, and only then knows their new key. */
const PROFILE_FETCH_MS = 30;

/** One process. In a confinement, `pid` is the one that it has there. */
export interface Run {
  args: string[];
  env: Record<string, string>;
  pid: number;
  folder: string;
  /** Undefined if it was started without an account. */
  number?: string;
  /** The numbers of the accounts in its data folder. */
  linkedNumbers: string[];
  isReceiving: boolean;
  /** See signal-cli.mjs. */
  order(order: {
    files?: object;
    remove?: string;
    out?: string;
    err?: string;
    receipt?: true;
    read?: true;
    exit?: number;
  }): void;
}

function parseArguments(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      version: { type: 'boolean' },
      config: { type: 'string' },
      account: { type: 'string', short: 'a' },
      'trust-new-identities': { type: 'string', default: 'on-first-use' },
      'ignore-stories': { type: 'boolean' },
      'receive-mode': { type: 'string', default: 'on-start' },
    },
  });
  if (values.version) return values;
  const commandAt = args.indexOf('jsonRpc');
  const isMisplaced = (arg: string, index: number) =>
    arg.startsWith('-') && /^--(ignore|receive)-/.test(arg) !== index > commandAt;
  if (positionals.join() !== 'jsonRpc' || args.some(isMisplaced)) throw new Error('unrecognized arguments');
  if (!values.config || values['trust-new-identities'] !== 'on-first-use') throw new Error('not what the fake models');
  return values;
}

export function createDevice(world: World, respond: (run: Run, line: string, files: object) => Promise<void>) {
  const runs = new Set<Run>();
  const started: Run[] = [];
  /** The runs that want the account. The first has its lock. */
  const lockQueue: Run[] = [];
  /** What waits on the server. */
  const queue: Sealed[] = [];
  /** What signal-cli has refused to decrypt, and keeps until the sender's key is trusted. */
  const cache: Sealed[] = [];
  const state = { isOffline: false, isUnlinked: false, startFailure: undefined as undefined | [string, number] };
  let isWriting = false;

  function isTrusted({ from, key }: Sealed) {
    const known = world.knownKeys.get(from) ?? world.learnKey(from);
    return known.key === key && known.trustLevel !== 'UNTRUSTED';
  }

  /** A message leaves the server's queue as soon as it has been written, whether or not anybody reads it. */
  function pump() {
    const [run] = lockQueue;
    const [sealed] = queue;
    if (!run?.isReceiving || !sealed || isWriting || state.isOffline) return;
    const print = (params: object, files = {}) => {
      const out = JSON.stringify({ jsonrpc: '2.0', method: 'receive', params: { ...params, account: run.number } });
      isWriting = true;
      run.order({ files, out, receipt: true });
    };
    if (sealed.download) return void download(run, sealed);
    if (isTrusted(sealed)) {
      const files = Object.entries(sealed.files).map(([id, content]) => [join(run.folder, 'attachments', id), content]);
      return print({ envelope: envelopeOf(sealed, sealed.content) }, Object.fromEntries(files));
    }
    if (!cache.includes(sealed)) cache.push(sealed);
    setTimeout(world.learnKey, PROFILE_FETCH_MS, sealed.from);
    const exception = { message: `Untrusted identity: ${sealed.from}`, type: 'UntrustedIdentityException' };
    print({ exception, envelope: envelopeOf(sealed, {}) });
  }

  /** The message is in signal-cli's cache meanwhile. If the input closes first, it is handed to nobody and is gone. */
  async function download(run: Run, sealed: Sealed) {
    const cached = join(run.folder, 'data', '100001.d', 'msg-cache', '7', `${Date.now()}_${sealed.timestamp}`);
    isWriting = true;
    queue.shift();
    run.order({ files: { [cached]: '' } });
    await sealed.download;
    if (!run.isReceiving || !runs.has(run)) return;
    isWriting = false;
    queue.unshift({ ...sealed, download: undefined });
    pump();
    run.order({ remove: cached });
  }

  function retryCache() {
    for (const sealed of cache.filter(isTrusted)) queue.push(...cache.splice(cache.indexOf(sealed), 1));
    pump();
  }

  function loadAccount(run: Run) {
    const exit = (err: string, code: number) => run.order({ err, exit: code });
    if (state.isUnlinked) return exit(`User ${run.number} is not registered.`, 1);
    if (state.isOffline) return exit(`Error while checking account ${run.number}: Connection closed!`, 2);
    run.order({ read: true });
    run.isReceiving = !run.args.includes('manual');
    retryCache();
  }

  function start(run: Run) {
    if (state.startFailure) return run.order({ err: state.startFailure[0], exit: state.startFailure[1] });
    try {
      const { version, config = '', account } = parseArguments(run.args);
      if (version) return run.order({ out: `signal-cli ${VERSION}`, exit: 0 });
      Object.assign(run, { folder: config, number: account });
    } catch (error) {
      return run.order({ err: `signal-cli: error: ${error.message}`, exit: 1 });
    }
    if (!run.number) return run.order({ read: true });
    if (!run.linkedNumbers.includes(run.number) || run.number !== numberOf(world.account))
      return run.order({ err: `User ${run.number} is not registered.`, exit: 1 });
    if (lockQueue.push(run) === 1) loadAccount(run);
    else run.order({ err: 'INFO  SignalAccount - Config file is in use by another instance, waiting…' });
  }

  function end(run: Run) {
    runs.delete(run);
    const place = lockQueue.indexOf(run);
    if (place >= 0) lockQueue.splice(place, 1);
    if (place !== 0) return;
    isWriting = false;
    if (lockQueue[0]) loadAccount(lockQueue[0]);
  }

  function accept(socket: Socket) {
    const responses = new Set<Promise<void>>();
    let run: Run;
    socket.setNoDelay().on('close', () => end(run));
    const events = createInterface({ input: socket }).on('error', () => {});
    events.on('line', async (text) => {
      // A process that is killed may leave half a line.
      if (!text.endsWith('}')) return;
      const event = JSON.parse(text);
      if (event.start) {
        const { accounts } = JSON.parse(atob(event.start.accounts ?? '') || '{"accounts":[]}');
        const order = (content: object) => socket.write(`${JSON.stringify(content)}\n`);
        run = { ...event.start, linkedNumbers: accounts.map(({ number }) => number), isReceiving: false, order };
        runs.add(run);
        started.push(run);
        start(run);
      } else if (event.written) {
        queue.shift();
        isWriting = false;
        pump();
      } else if (event.inputClosed) {
        run.isReceiving = false;
        await Promise.all(responses);
        run.order({ exit: 0 });
      } else {
        const response = respond(run, event.line, event.files);
        responses.add(response);
        await response;
        responses.delete(response);
      }
    });
  }

  return { runs, started, queue, state, accept, pump, retryCache };
}
