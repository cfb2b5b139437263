// Issues and ends sign-ins. Each takes a proof that works once: a link's code, or a Mini App's launch data.

import { randomBytes } from 'node:crypto';
import { actorOf } from '../../../../shared/base/actor.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import { SIGNED_OUT } from '../../../../shared/wire/review.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { isPermitted, personOf } from '../../core/people/access.ts';
import { audit, auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { readSetting, restoredAt, writeSetting } from '../../kernel/store/store.ts';
import { HOUR, MINUTE } from '../../kernel/time.ts';
import { readLaunchData } from './launch-data.ts';
import { watchUntil } from './live.ts';
import { keyedHash } from './signing.ts';
import { endSignIn, findByProof, findByToken, liveSignIns, type SignIn, saveSignIn } from './store.ts';
import { reviewTexts } from './texts.ts';
import { type Viewer, viewerOf } from './viewer.ts';

export const SIGN_IN_MS = HOUR;
/** How long a link or a Mini App's launch data can be spent. */
export const PROOF_MS = 5 * MINUTE;
/** How far the chat platform's clock may be ahead of this machine's. */
const CLOCK_SKEW_MS = MINUTE;

const CODE_IN_LINK = /(?<=#code=)[\da-f]{32}/g;

/** The setting that holds when an account's sign-ins were last ended, or with no actor everybody's. */
const lockSetting = (actor = '') => `review locked ${actor}`;

const actorOfSignIn = ({ channel, account }: Pick<SignIn, 'channel' | 'account'>) => actorOf(channel, account);

function refuse(gw: Gateway, why: keyof typeof reviewTexts.en.signedOut, actor?: string): Refusal {
  // An open page keeps asking after its sign-in has ended, and that is no news.
  if (why !== 'ended') auditRateLimited(gw, 'review.refused', { actor }, { why });
  return { refused: true, code: SIGNED_OUT, text: reviewTexts[gw.language].signedOut[why] };
}

/** Makes the code of a link that signs this account in. */
export function newLinkCode(gw: Gateway, owner: Pick<SignIn, 'channel' | 'account' | 'name'>) {
  const code = randomBytes(16).toString('hex');
  const now = Date.now();
  saveSignIn(gw, {
    ...owner,
    proof: keyedHash(gw, 'code', code),
    token: null,
    createdAt: now,
    expiresAt: now + PROOF_MS,
  });
  audit(gw, 'review.linked', { actor: actorOfSignIn(owner) });
  return code;
}

/** Launch data is a link that was never sent. This finds its row, or makes the one that it would have had. */
function findLaunch(gw: Gateway, initData: string): SignIn | undefined {
  const launch = readLaunchData(gw, initData);
  if (!launch) return undefined;
  const { launchedAt, signedText, ...owner } = launch;
  const proof = keyedHash(gw, 'launch', signedText);
  const lockTimes = [lockSetting(), lockSetting(actorOfSignIn(owner))].map((name) =>
    Number(readSetting(gw, name) ?? 0),
  );
  const isVoid = launchedAt <= Math.max(restoredAt(gw), ...lockTimes) || launchedAt > Date.now() + CLOCK_SKEW_MS;
  const expiresAt = isVoid ? 0 : launchedAt + PROOF_MS;
  return findByProof(gw, proof) ?? { ...owner, proof, token: null, createdAt: Date.now(), expiresAt };
}

export function signIn(gw: Gateway, { initData, code = '', attempt }: RequestOf<'review.signIn'>) {
  if (!gw.config.review) return refuse(gw, 'off');
  const proved = initData ? findLaunch(gw, initData) : findByProof(gw, keyedHash(gw, 'code', code));
  if (!proved) return refuse(gw, 'forged');
  const actor = actorOfSignIn(proved);
  const token = keyedHash(gw, 'token', proved.proof, attempt);
  const storedToken = keyedHash(gw, 'stored token', token);
  const viewer = viewerOf(gw, proved);
  if (!viewer) return refuse(gw, 'stranger', actor);
  if (proved.token && proved.token !== storedToken) return refuse(gw, 'spent', actor);
  if (proved.expiresAt <= Date.now()) return refuse(gw, 'stale', actor);

  const expiresAt = proved.token ? proved.expiresAt : Date.now() + SIGN_IN_MS;
  if (!proved.token) {
    saveSignIn(gw, { ...proved, token: storedToken, expiresAt });
    audit(gw, 'review.signedIn', { actor }, { by: initData ? 'app' : 'link' });
  }
  watchUntil(gw, expiresAt);
  return { token, expiresAt, person: { key: keyedHash(gw, 'person', viewer.person.name), name: viewer.sender.name } };
}

function liveViewerOf(gw: Gateway, found: SignIn | undefined) {
  return found && found.expiresAt > Date.now() ? viewerOf(gw, found) : undefined;
}

export const findLiveViewer = (gw: Gateway, proof: string) => liveViewerOf(gw, findByProof(gw, proof));

/** Wraps a request's handler, so that it is called only for a live sign-in of a person who is still served. */
export function whenSignedIn<Request, Reply>(handle: (gw: Gateway, viewer: Viewer, request: Request) => Reply) {
  return (gw: Gateway, request: Request & { token: string }) => {
    if (!gw.config.review) return refuse(gw, 'off');
    const found = findByToken(gw, keyedHash(gw, 'stored token', request.token));
    if (!found) return refuse(gw, 'forged');
    const viewer = liveViewerOf(gw, found);
    if (!viewer) return refuse(gw, 'ended');
    watchUntil(gw, found.expiresAt);
    return handle(gw, viewer, request);
  };
}

/**
 * Ends everybody's sign-ins and unused links for an operator or the terminal, and otherwise the sender's own. It does so
 * while the page is off too, since they would work again once it is on.
 */
export function endSignInsAtLock(gw: Gateway, by?: Incoming) {
  const accounts = by && !isPermitted(gw, by, 'administer') ? personOf(gw, by)?.accounts : undefined;
  const actors = accounts?.map(({ channel, id }) => actorOf(channel, id));
  for (const actor of actors ?? [undefined]) writeSetting(gw, lockSetting(actor), String(Date.now()));
  const ended = liveSignIns(gw).filter((live) => actors?.includes(actorOfSignIn(live)) ?? true);
  if (!ended.length) return undefined;
  for (const live of ended) endSignIn(gw, live);
  audit(gw, 'review.locked', { actor: by ? authorOf(by) : 'terminal' }, { count: ended.length });
  return reviewTexts[gw.language][actors ? 'lockedOwn' : 'lockedAll'];
}

/** Ends these for good, so that none comes back when its account is confirmed or added again. */
export function endSignInsOfUnserved(gw: Gateway) {
  for (const live of liveSignIns(gw)) if (!viewerOf(gw, live)) endSignIn(gw, live);
}

/** Voids each unused link that a message repeats, as a reply to it does. Otherwise an agent would be given its code. */
export function voidRepeatedLinks(gw: Gateway, { text, quote = '' }: Incoming) {
  if (!gw.config.review) return;
  for (const code of new Set(`${text} ${quote}`.match(CODE_IN_LINK))) {
    const link = findByProof(gw, keyedHash(gw, 'code', code));
    if (link && !link.token) endSignIn(gw, link);
  }
}
