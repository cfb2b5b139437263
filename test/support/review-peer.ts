// The test in the place of the review page's service, on the real wire. It can ask whatever that service could.
import { newId } from '../../shared/base/ids.ts';
import { REVIEW } from '../../shared/wire/frames.ts';
import { openLink } from '../../shared/wire/link.ts';

export const REVIEW_URL = 'https://laptop.example.ts.net/caraka/';
export const WITH_REVIEW = { review: { url: REVIEW_URL, port: 7719 } };

/** What a link in this text holds, or a Mini App's address. */
export function readLink(text) {
  const url = new URL(/https:\/\/laptop\S+/.exec(text)[0]);
  const fragment = new URLSearchParams(url.hash.slice(1));
  const proof = fragment.has('code') ? { code: fragment.get('code') } : { initData: fragment.get('tgWebAppData') };
  return { proof, change: url.searchParams.get('change') };
}

export function connectReview({ home, until }) {
  const signals = [];
  const link = openLink({ home, log: console, peer: REVIEW, onSignal: (signal) => signals.push(signal) });
  const signIn = (proof, attempt = newId()) => link.say({ type: 'review.signIn', ...proof, attempt });

  /** The page of a sign-in. Each request is about `change`, unless it names another. */
  function pageOf(token, change) {
    const ask = (type, params) => link.say({ type: `review.${type}`, token, change, ...params });
    const waitFor = (type, what, probe, params) => until(what, async () => probe(await ask(type, params)));
    return {
      token,
      change,
      ask,
      at: (otherChange) => pageOf(token, otherChange),
      /** Waits until `probe` finds something in the change. */
      shows: (what, probe) => waitFor('change', what, probe),
      /** Waits until `probe` finds something in the overview. */
      lists: (what, probe) => waitFor('overview', what, probe),
      vote: ({ id, digest }, value, note) => ask('vote', { card: id, digest, value, note }),
      /** Resolves to the files, or to the refusal or the failure. */
      async read(paths) {
        const id = newId();
        const reply = await ask('read', { ask: id, paths });
        if (reply.refused) return reply;
        const { result } = await until('the files', () => signals.find((signal) => signal.ask === id));
        if (result.type !== 'change') return result;
        const { text, whole } = result.json;
        return JSON.parse(whole ? await (await link.blobs.open(whole)).bytes() : text);
      },
    };
  }

  return {
    link,
    signals,
    signIn,
    pageOf,
    /** Signs in with the link in a text, or with a Mini App's address. */
    async open(text) {
      const { proof, change } = readLink(text);
      const reply = await signIn(proof);
      if (reply.refused) throw new Error(`The sign-in was refused: ${reply.text}`);
      return { ...pageOf(reply.token, change ?? undefined), person: reply.person };
    },
    close: link.close,
  };
}
