// The link to the gateway, as a web request needs it: an answer comes soon, or the request fails.
import { newId } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { ChangeReading } from '../../../shared/wire/changes.ts';
import { openLink } from '../../../shared/wire/link.ts';
import type { ReplyOrRefusal, Request, Signal } from '../../../shared/wire/messages.ts';
import { SIGNED_OUT } from '../../../shared/wire/review.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { reviewTexts } from '../common/texts.ts';
import { CallFailure } from './failure.ts';

const REPLY_TIMEOUT_MS = 15_000;
const READ_TIMEOUT_MS = 45_000;

type ReadResult = Of<Signal<'down', 'review'>, 'review.files'>['result'];
type Reply<Type extends Request<'review'>['type']> = Exclude<ReplyOrRefusal<Type>, { refused: true }>;

/** Names a change, and the sign-in that asks about it. */
export interface Subject {
  token: string;
  change: string;
}

function within<Value>(ms: number, problem: string, work: Promise<Value>) {
  return new Promise<Value>((resolve, reject) => {
    const timer = setTimeout(() => reject(new CallFailure('unavailable', problem)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function connectGateway({ home, log, name, config }: Service, onWelcome: () => void) {
  const texts = reviewTexts[config.language];
  /** Takes the result of each open read, by its `ask`. It is given nothing if the gateway has gone. */
  const readers = new Map<string, (result?: ReadResult) => void>();
  const watchers = new Set<() => void>();
  let isConnected = false;

  function announceChange() {
    for (const watcher of watchers) watcher();
  }

  const link = openLink<'review'>({
    home,
    log,
    peer: name,
    onWelcome() {
      isConnected = true;
      onWelcome();
    },
    onDisconnect() {
      isConnected = false;
      for (const reader of readers.values()) reader();
      announceChange();
    },
    onSignal: (signal) =>
      signal.type === 'review.files' ? readers.get(signal.ask)?.(signal.result) : announceChange(),
  });

  /** The link would keep a request until the gateway is back, and a vote must not count long after it seemed to fail. */
  async function ask<Asked extends Request<'review'>>(request: Asked, id?: string) {
    if (!isConnected) throw new CallFailure('unavailable', texts.noGateway);
    const reply: ReplyOrRefusal<Request<'review'>['type']> = await within(
      REPLY_TIMEOUT_MS,
      texts.noGateway,
      link.say<Request<'review'>>(request, id),
    );
    if (!reply.refused) return reply as Reply<Asked['type']>;
    throw new CallFailure(reply.code === SIGNED_OUT ? 'signed-out' : 'refused', reply.text ?? texts.notFound);
  }

  async function readBlob(id: string) {
    const bytes = await within(
      READ_TIMEOUT_MS,
      texts.noGateway,
      link.blobs.open(id).then((blob) => blob?.bytes()),
    );
    if (!bytes) throw new CallFailure('refused', texts.notFound);
    return bytes.toString();
  }

  /** Has the runner read a turn's or a fork's list of files, or the contents of `paths`. */
  async function read(subject: Subject, paths?: string[]) {
    const id = newId();
    const arrival = new Promise<ReadResult | undefined>((resolve) => readers.set(id, resolve));
    try {
      await ask({ type: 'review.read', ...subject, ask: id, paths });
      const result = await within(READ_TIMEOUT_MS, texts.slowRead, arrival);
      if (!result) throw new CallFailure('unavailable', texts.noGateway);
      if (result.type !== 'change') throw new CallFailure('refused', result.text || texts.broken);
      return ChangeReading.parse(JSON.parse(result.json.whole ? await readBlob(result.json.whole) : result.json.text));
    } finally {
      readers.delete(id);
    }
  }

  /** Resolves when the gateway says that something may have changed, or when `signal` aborts. */
  function nextChange(signal: AbortSignal) {
    return new Promise<void>((resolve) => {
      function finish() {
        watchers.delete(finish);
        signal.removeEventListener('abort', finish);
        resolve();
      }
      watchers.add(finish);
      signal.addEventListener('abort', finish);
      if (signal.aborted) finish();
    });
  }

  return { ask, read, readBlob, nextChange, close: link.close };
}
export type Gateway = ReturnType<typeof connectGateway>;
