// Speaks JSON-RPC with one signal-cli process.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../../shared/base/ids.ts';
import { NO_ANSWER } from '../../../shared/channel-kit/failure.ts';
import { wait } from '../../../shared/channel-kit/wait.ts';
import { isReceivingMessage } from './cache.ts';
import { type Installation, launch, SignalCliEnded } from './launch.ts';
import { endOrphan, recordStart } from './orphan.ts';
import { followOutput } from './output.ts';
import { type Methods, type OutputLine, type Received, RpcError } from './protocol.ts';

/** signal-cli gives up on the network well before this, so a call that takes longer means that it hangs. */
const CALL_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 3000;
const CACHE_POLL_MS = 20;

interface ClientOptions extends Installation {
  /** The account's number. Without it, signal-cli can only link an account and list those that it has. */
  number?: string;
  /** Gives up a start that has not finished. */
  signal?: AbortSignal;
  /** Called if another signal-cli has the account. The start then waits until that one has ended. */
  onLocked?(): void;
  /** Gets each message, in order. Until `done` is called, every later start gets the message again. */
  onReceive?(received: Received, done: () => void): void;
  /** Gets the result of each request, also of one that an earlier process sent and did not live to see answered. */
  onResult?(requestId: string, result: unknown): void;
}

export type SignalCli = Awaited<ReturnType<typeof startSignalCli>>;

/** Escapes all but ASCII, so that it does not matter which character set Java takes its input to be in. */
const requestLine = (id: string, method: string, params: object) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`.replace(
    /[\x7f-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function parseLine(line: string): OutputLine {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    // Java writes some warnings here, and a killed signal-cli may leave half a line.
    return {};
  }
}

/**
 * Resolves to signal-cli's version once it answers, which it does only when it has the account's lock. Until then the
 * output may be another process's to deal with, so nothing in it is erased.
 */
async function awaitFirstAnswer({ stdin, ended }: ReturnType<typeof launch>, outputFile: string) {
  const id = newId();
  let output: ReturnType<typeof followOutput> | undefined;
  stdin.write(requestLine(id, 'version', {}));
  try {
    return await new Promise<string>((resolve, reject) => {
      void ended.then(reject);
      output = followOutput(outputFile, (line) => {
        if (line.includes(id)) resolve((parseLine(line).result as { version?: string })?.version ?? '');
      });
      output.readNewLines();
    });
  } finally {
    output?.close();
  }
}

/** Starts signal-cli, and resolves once it answers. Rejects with a SignalCliEnded if it ends before that. */
export async function startSignalCli(options: ClientOptions) {
  const { folder, number, signal, onLocked, onReceive, onResult } = options;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await endOrphan(folder);
  signal?.throwIfAborted();
  const outputFile = join(folder, number ? 'output.jsonl' : 'link-output.jsonl');
  const child = launch(options, { number, outputFile, onLocked });
  signal?.addEventListener('abort', child.kill);
  let version: string;
  try {
    if (child.pid) recordStart(folder, child.pid);
    version = await awaitFirstAnswer(child, outputFile);
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    signal?.removeEventListener('abort', child.kill);
  }

  const pendingCalls = new Map<string, (answer: OutputLine | SignalCliEnded) => void>();
  let ending: SignalCliEnded | undefined;
  let hasCaughtUp = false;
  const output = followOutput(outputFile, (text, erase) => {
    const line = parseLine(text);
    // The handler is called in a later turn, when the caller has the client and can use it.
    if (line.method === 'receive' && line.params?.envelope) {
      if (onReceive) setImmediate(onReceive, line.params, erase);
      return;
    }
    // This response is for a process that was waiting for the lock, and has got it before this one's end was noticed.
    if (line.id && hasCaughtUp && !pendingCalls.has(line.id)) return;
    if (line.id && line.result) onResult?.(line.id, line.result);
    if (line.id) pendingCalls.get(line.id)?.(line);
    erase();
  });
  output.readNewLines();
  hasCaughtUp = true;
  const ended = child.ended.then((childEnding) => {
    output.readNewLines();
    output.close();
    ending ??= childEnding;
    for (const settle of pendingCalls.values()) settle(ending);
    return ending;
  });

  function killHungProcess() {
    ending ??= new SignalCliEnded('other', NO_ANSWER);
    child.kill();
  }

  /** Rejects with an RpcError if signal-cli refuses, and with a SignalCliEnded if it ends or hangs. */
  function call<Method extends keyof Methods>(
    method: Method,
    params: Parameters<Methods[Method]>[0],
    { id = newId(), timeoutMs = CALL_TIMEOUT_MS } = {},
  ) {
    return new Promise<ReturnType<Methods[Method]>>((resolve, reject) => {
      if (ending) return reject(ending);
      const timer = setTimeout(killHungProcess, timeoutMs);
      pendingCalls.set(id, (answer) => {
        clearTimeout(timer);
        pendingCalls.delete(id);
        if (answer instanceof SignalCliEnded) reject(answer);
        else if (answer.error) reject(new RpcError(answer.error));
        else resolve(answer.result as ReturnType<Methods[Method]>);
      });
      child.stdin.write(requestLine(id, method, params));
    });
  }

  /**
   * Waits for the message that signal-cli is receiving, and then closes its input, so that it finishes its calls and
   * ends. Each of the two may take `timeoutMs`, and then it is killed.
   */
  async function stop(timeoutMs = STOP_TIMEOUT_MS) {
    const deadline = performance.now() + timeoutMs;
    while (!ending && performance.now() < deadline && isReceivingMessage(folder)) await wait(CACHE_POLL_MS);
    child.stdin.end();
    const timer = setTimeout(child.kill, timeoutMs);
    await ended;
    clearTimeout(timer);
  }

  return { version, call, ended, stop };
}
