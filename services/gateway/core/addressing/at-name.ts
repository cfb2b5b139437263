// Reads the `@workspace` at the start of a message. If the word only resembles a workspace's name, a card asks the
// sender.
import * as z from 'zod/v4';
import { SetupError } from '../../../../shared/base/errors.ts';
import { nearest } from '../../../../shared/base/spelling.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import type { Option } from '../choices/kind.ts';
import { choiceKind } from '../choices/kind.ts';
import { offerInReply } from '../choices/offer.ts';
import { Incoming } from '../conversations/incoming.ts';
import { slugNamed, slugsOf, workspacesOf } from '../workspaces/workspaces.ts';
import { resubmit } from './resubmit.ts';
import { addressingTexts } from './texts.ts';

/** A phone's keyboard may put a space after the sign, and a full stop after the name. `@shop.com` and `@shop/ui` are no names. */
const AT_WORD = /^@ ?([\p{L}\p{N}_-]+)(?:[,:;!?]+\s*|\.?(?:\s+|$))/u;
const MAX_OFFERED = 20;
const PICK = 'pick:';

/** A word that names none of the chat's workspaces, but was probably meant to. */
interface UnknownName {
  word: string;
  why: 'mistyped' | 'notLoaded' | 'configUnreadable';
}

export interface Addressed {
  /** The slug that the text begins with. */
  named?: string;
  unknown?: UnknownName;
  /** The text, without the name of a workspace. */
  rest: string;
}

/** The slugs in the config file as it is now. Undefined if it cannot be read. */
function slugsOnDisk(gw: Gateway) {
  try {
    return slugsOf(gw.rereadConfig().workspaces);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return undefined;
  }
}

/** The slug that the word is a misspelling of, or is one part of, as `shop` is of `shop-api`. */
const slugLike = (word: string, slugs: string[]) =>
  nearest(word, slugs, 1) ?? slugs.find((slug) => slug.toLowerCase().split(/[-_]/).includes(word.toLowerCase()));

function reasonToAsk(gw: Gateway, word: string): UnknownName['why'] | undefined {
  const loaded = slugsOf(gw.config.workspaces);
  const onDisk = slugsOnDisk(gw);
  const added = onDisk?.filter((slug) => !loaded.includes(slug)) ?? [];
  if (added.some((slug) => slug.toLowerCase() === word.toLowerCase())) return 'notLoaded';
  if (slugLike(word, [...loaded, ...added])) return 'mistyped';
  return onDisk ? undefined : 'configUnreadable';
}

/** Takes a leading `@slug` off `text`, a part of `message`. An `@word` that is like no workspace's name is just text. */
export function splitWorkspace(gw: Gateway, message: Incoming, text: string): Addressed {
  const [prefix = '', word] = AT_WORD.exec(text) ?? [];
  if (!word) return { rest: text };
  const named = slugNamed(gw, message, word);
  if (named) return { named, rest: text.slice(prefix.length) };
  const why = word === message.plainWord ? undefined : reasonToAsk(gw, word);
  return { unknown: why && { word, why }, rest: text };
}

/** Finds the workspace that a message names. A forward's text is someone else's, so it names none. */
export const addressingOf = (gw: Gateway, message: Incoming): Addressed =>
  message.forwardedFrom === undefined ? splitWorkspace(gw, message, message.text) : { rest: message.text };

export const nameChoice = choiceKind({
  name: 'name',
  payload: sealedAs(z.object({ message: Incoming, word: z.string() })),
  decide(gw, { payload: { message, word } }, { value }) {
    const texts = addressingTexts[gw.language];
    if (value === 'cancel') return texts.notSent;
    if (value === 'text') {
      resubmit(gw, { ...message, plainWord: word });
      return texts.sentAsText;
    }
    const slug = value === 'again' ? word : value.slice(PICK.length);
    // The word holds only letters, digits and dashes, so it needs no escaping.
    resubmit(gw, { ...message, text: message.text.replace(new RegExp(`@ ?${word}`), `@${slug}`) });
    return value === 'again' ? texts.sentAgain : texts.workspacePicked(slug);
  },
});

/** Holds the message until its sender has said what the word means. The likeliest workspace comes first. */
export function askAboutName(gw: Gateway, message: Incoming, { word, why }: UnknownName) {
  const texts = addressingTexts[gw.language];
  const slugs = slugsOf(workspacesOf(gw, message));
  const offered = [...new Set([slugLike(word, slugs) ?? [], slugs].flat())].slice(0, MAX_OFFERED);
  const again: Option[] = why === 'mistyped' ? [] : [{ value: 'again', label: texts.tryAgainButton }];
  return offerInReply(gw, nameChoice, message, {
    text: texts.unknownName[why](word),
    options: [
      ...again,
      ...offered.map((slug) => ({ value: PICK + slug, label: slug })),
      { value: 'text', label: texts.asTextButton(word) },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload: { message, word },
  });
}
