// Reads the `@workspace` at the start of a message. If the word only resembles a workspace's name, a card asks the
// sender.
import * as z from 'zod/v4';
import { closestSpelling } from '../../../../shared/base/spelling.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { choiceKind } from '../choices/kind.ts';
import { offerInReply } from '../choices/offer.ts';
import { Incoming } from '../conversations/incoming.ts';
import { personOf } from '../people/access.ts';
import { findSlugByName, slugsOf, workspacesOf } from '../workspaces/workspaces.ts';
import { resubmit } from './resubmit.ts';
import { addressingTexts } from './texts.ts';

/**
 * Matches a leading `@name`, also as a phone's keyboard types it: `@ shop` or `@shop.`. Does not match `@shop.com` or
 * `@shop/ui`.
 */
const LEADING_AT_NAME = /^@ ?([\p{L}\p{N}_-]+)(?:[,:;!?]+\s*|\.?(?:\s+|$))/u;
const MAX_WORKSPACE_BUTTONS = 20;
const SLUG_OPTION_PREFIX = 'pick:';

/** An `@word` that matches none of the chat's workspaces, but that the sender probably meant as a workspace's name. */
interface UnknownWorkspaceName {
  word: string;
}

export interface AddressedText {
  /** The slug of the workspace that the text names with a leading `@`. */
  named?: string;
  unknown?: UnknownWorkspaceName;
  /** The text that remains once a leading `@workspace` is removed. */
  rest: string;
}

/** Finds the slug that `word` probably means: `shap` resembles `shop`, and `shop` is a part of `shop-api`. */
const findSimilarSlug = (word: string, slugs: string[]) =>
  closestSpelling(word, slugs, 1) ??
  slugs.find((slug) => slug.toLowerCase().split(/[-_]/).includes(word.toLowerCase()));

/**
 * Splits `text` into a leading `@workspace` and the remaining text. `text` is all or part of the message's text. An
 * `@word` that does not resemble any workspace's name is left in the text.
 */
export function splitWorkspace(gw: Gateway, message: Incoming, text: string): AddressedText {
  const [prefix = '', word] = LEADING_AT_NAME.exec(text) ?? [];
  if (!word) return { rest: text };
  const namedSlug = findSlugByName(gw, message, word);
  if (namedSlug) return { named: namedSlug, rest: text.slice(prefix.length) };
  // A limited person is asked about every unknown word, or the question would tell them which other workspaces exist.
  const mayBeWorkspace = personOf(gw, message)?.workspaces ?? findSimilarSlug(word, slugsOf(gw.config.workspaces));
  const isMistyped = word !== message.plainWord && mayBeWorkspace;
  return { unknown: isMistyped ? { word } : undefined, rest: text };
}

/**
 * Reads the `@workspace` at the start of a message. A forwarded message is not checked, since someone else wrote it.
 */
export const parseAddressedMessage = (gw: Gateway, message: Incoming): AddressedText =>
  message.forwardedFrom === undefined ? splitWorkspace(gw, message, message.text) : { rest: message.text };

export const unknownWorkspaceChoice = choiceKind({
  name: 'name',
  payload: sealedAs(z.object({ message: Incoming, word: z.string() })),
  decide(gw, { payload: { message, word } }, { value }) {
    const texts = addressingTexts[gw.language];
    if (value === 'cancel') return texts.notSent;
    if (value === 'text') {
      resubmit(gw, { ...message, plainWord: word });
      return texts.sentAsText;
    }
    // Only a card stored by an earlier release has the option `again`.
    const slug = value === 'again' ? word : value.slice(SLUG_OPTION_PREFIX.length);
    // The word holds only letters, digits and dashes, so it needs no escaping.
    resubmit(gw, { ...message, text: message.text.replace(new RegExp(`@ ?${word}`), `@${slug}`) });
    return texts.workspacePicked(slug);
  },
});

/**
 * Asks the sender what an unknown `@word` means, and holds the message until they answer. The likeliest workspace is
 * the first button.
 */
export function askAboutUnknownWorkspace(gw: Gateway, message: Incoming, { word }: UnknownWorkspaceName) {
  const texts = addressingTexts[gw.language];
  const slugs = slugsOf(workspacesOf(gw, message));
  const offeredSlugs = [...new Set([findSimilarSlug(word, slugs) ?? [], slugs].flat())].slice(0, MAX_WORKSPACE_BUTTONS);
  return offerInReply(gw, unknownWorkspaceChoice, message, {
    text: texts.unknownName(word),
    options: [
      ...offeredSlugs.map((slug) => ({ value: SLUG_OPTION_PREFIX + slug, label: slug })),
      { value: 'text', label: texts.asTextButton(word) },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload: { message, word },
  });
}
