// Calls the service, and keeps the sign-in. Its token goes in a header, so no other site can make the browser send it.
import { html } from 'hono/html';
import type { Api, Failure, SignIn } from '../common/api.ts';
import { texts } from './dom.ts';
import { load, save } from './storage.ts';

/** Longer than the service takes to answer, even with a refusal. After this the connection is taken to be dead. */
const TIMEOUT_MS = 70_000;

/** `launch` is the code or launch data that was spent, which a reload may bring again. */
type Session = SignIn & { launch: string };

export class CallFailed extends Error {
  readonly failure: Failure['failure'];

  /** The message is HTML. */
  constructor({ failure, problem }: Failure) {
    super(problem);
    this.failure = failure;
  }
}

let session = load<Session>('sessionStorage', 'session');

export const currentSession = () => session;

export function setSession(next: Session | undefined) {
  session = next;
  save('sessionStorage', 'session', next);
}

/** Fires `signed-out` with the reason, as HTML, whichever call finds that the sign-in has ended. */
export const sessionEvents = new EventTarget();

const unreachable: Failure = { failure: 'unavailable', problem: `${html`<p>${texts.offline}</p>`}` };

export async function call<Name extends keyof Api>(
  name: Name,
  params: Api[Name]['params'],
  signal?: AbortSignal,
): Promise<Api[Name]['result']> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  // The address of the page may lack its last slash.
  const response = await fetch(`${location.pathname.replace(/\/?$/, '/')}api/${name}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(session && { Authorization: `Bearer ${session.token}` }) },
    body: JSON.stringify(params),
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  signal?.throwIfAborted();
  if (response?.ok && answer) return answer;
  // An answer that is no `Failure` comes from the proxy.
  const failed = new CallFailed(answer?.failure ? answer : unreachable);
  if (failed.failure === 'signed-out' && name !== 'sign-in')
    sessionEvents.dispatchEvent(new CustomEvent('signed-out', { detail: failed.message }));
  throw failed;
}

/** Waits for `ms`, or less if the device comes online or the page is looked at again. */
export function pause(ms: number) {
  return new Promise<void>((resolve) => {
    const over = new AbortController();
    function finish() {
      over.abort();
      resolve();
    }
    setTimeout(finish, ms);
    for (const event of ['online', 'visibilitychange']) addEventListener(event, finish, { signal: over.signal });
  });
}
