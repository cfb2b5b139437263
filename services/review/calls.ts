// The calls that the page can make: what each takes, and what it does. The gateway decides who may do what.
import * as z from 'zod/v4';
import type { Language } from '../../shared/base/catalogue.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { DIRECTIONS } from '../../shared/web/diff/draw.ts';
import { ShownPath } from '../../shared/wire/changes.ts';
import { Comment, MAX_COMMENT_CHARS, MAX_COMMENTS, MAX_QUOTE_CHARS } from '../../shared/wire/review.ts';
import { Id } from '../../shared/wire/values.ts';
import { type Api, MAX_PARTS } from './common/api.ts';
import { reviewTexts } from './common/texts.ts';
import { createScreens } from './screens.ts';
import { CallFailure } from './source/failure.ts';
import type { Gateway } from './source/gateway.ts';

/** Shorter than the time after which proxies give up on a silent request. */
const LONG_POLL_MS = 25_000;
const MAX_LONG_POLLS = 200;

export interface Caller {
  token: string;
  /** Aborts when the browser stops waiting. */
  signal: AbortSignal;
}

export interface Call<Params, Result> {
  params: z.ZodType<Params>;
  run(params: Params, caller: Caller): Promise<Result>;
}

type Calls = { [Name in keyof Api]: Call<Api[Name]['params'], Api[Name]['result']> };

const Index = z.int().min(0);
const Remark = z.string().max(MAX_COMMENT_CHARS).optional();

export function createCalls(gateway: Gateway, language: Language): Calls {
  const screens = createScreens(gateway, language);
  let longPolls = 0;

  async function waitForLive({ change, seen }: Api['live']['params'], { token, signal }: Caller) {
    if (longPolls >= MAX_LONG_POLLS) throw new CallFailure('unavailable', reviewTexts[language].tooManyPages);
    const waiting = new AbortController();
    const stopWaiting = () => waiting.abort();
    const timer = setTimeout(stopWaiting, LONG_POLL_MS);
    signal.addEventListener('abort', stopWaiting);
    longPolls++;
    try {
      for (;;) {
        // Listening starts first, so that a change during the query is not missed.
        const changed = gateway.nextChange(waiting.signal);
        const live = await screens.live(token, change);
        if (live.revision !== seen || waiting.signal.aborted) return live;
        await changed;
      }
    } finally {
      longPolls--;
      clearTimeout(timer);
      stopWaiting();
    }
  }

  return {
    'sign-in': {
      params: z.object({ initData: z.string().optional(), code: Id.optional(), attempt: Id, change: Id.optional() }),
      async run({ change, ...proof }) {
        const { token, person } = await gateway.ask({ type: 'review.signIn', ...proof });
        const limits = { comments: MAX_COMMENTS, commentChars: MAX_COMMENT_CHARS, quoteChars: MAX_QUOTE_CHARS };
        // The proof is spent, so the token must reach the page. It then asks for a missing screen, and learns the reason.
        return {
          token,
          person: person.key,
          limits,
          screen: await screens.screen(token, change).catch(() => undefined),
        };
      },
    },
    screen: {
      params: z.object({ change: Id.optional() }),
      run: ({ change }, { token }) => screens.screen(token, change),
    },
    live: { params: z.object({ change: Id.optional(), seen: Id.optional() }), run: waitForLive },
    parts: {
      params: z.object({
        change: Id,
        parts: z
          .array(z.object({ file: Index, from: Index.optional() }))
          .min(1)
          .max(MAX_PARTS),
      }),
      run: async ({ change, parts }, { token }) => ({ html: await screens.parts({ token, change }, parts) }),
    },
    context: {
      params: z.object({ change: Id, file: Index, from: Index, to: Index, direction: z.enum(DIRECTIONS) }),
      run: async (params, { token }) => ({ html: await screens.context(token, params) }),
    },
    vote: {
      params: z.object({ card: Id, value: z.string().max(4096), digest: z.string().max(256), note: Remark }),
      run: (vote, { token }) => gateway.ask({ type: 'review.vote', token, ...vote }),
    },
    undo: {
      params: z.object({ change: Id, path: ShownPath.optional(), redo: z.boolean().optional() }),
      run: (undo, { token }) => gateway.ask({ type: 'review.undo', token, ...undo }),
    },
    comment: {
      params: z.object({ change: Id, id: Id, comments: z.array(Comment).max(MAX_COMMENTS), summary: Remark }),
      // The fact's id gives a retry, after an answer that was lost, the same reply.
      run: (review, { token }) => gateway.ask({ type: 'review.comment', token, ...review }, sha256(token + review.id)),
    },
  };
}
