// Reads the `@workspace` that a message begins with. A word that may have been meant as one is never guessed at.
import { loadConfig } from '../../../shared/config/load.ts';
import { SetupError } from '../../../shared/errors.ts';
import { nearest } from '../../../shared/spelling.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { type ChoiceKind, type Option, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { findWorkspaceIn, workspacesOf } from './bindings.ts';
import { resubmit } from './inbox.ts';
import type { Incoming } from './message.ts';

/** A phone's keyboard may put a space after the sign, and a full stop after the name. */
const AT_WORD = /^@ ?([\p{L}\p{N}_-]+)[:,.]?(?:\s+|$)/u;
const MOST_OFFERED = 20;
const PICK = 'pick:';

/** A word that names none of the chat's workspaces, but was probably meant to. */
interface UnknownName {
  word: string;
  why: keyof typeof intakeTexts.en.unknownName;
}

export interface Addressed {
  named?: string;
  unknown?: UnknownName;
  /** The text, less the name of a workspace. */
  rest: string;
}

/** The slugs in the config file as it is now. Undefined if it cannot be read. */
function slugsOnDisk(gw: Gateway) {
  try {
    return loadConfig(gw.home).workspaces.map(({ slug }) => slug);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return undefined;
  }
}

const resembles = (word: string, slugs: string[]) =>
  nearest(word, slugs, 1) ?? slugs.find((slug) => slug.toLowerCase().split(/[-_]/).includes(word.toLowerCase()));

function doubtAbout(gw: Gateway, word: string): UnknownName['why'] | undefined {
  const loaded = gw.config.workspaces.map(({ slug }) => slug);
  const onDisk = slugsOnDisk(gw);
  const added = onDisk?.filter((slug) => !loaded.includes(slug)) ?? [];
  if (added.some((slug) => slug.toLowerCase() === word.toLowerCase())) return 'notLoaded';
  if (resembles(word, [...loaded, ...added])) return 'mistyped';
  return onDisk ? undefined : 'configUnreadable';
}

/** Takes a leading `@slug` off `text`, a part of `message`. An `@word` that is like no workspace's name is just text. */
export function splitWorkspace(gw: Gateway, message: Incoming, text: string): Addressed {
  const [prefix = '', word] = AT_WORD.exec(text) ?? [];
  if (!word) return { rest: text };
  const named = findWorkspaceIn(gw, message, word);
  if (named) return { named, rest: text.slice(prefix.length) };
  const why = word === message.plainWord ? undefined : doubtAbout(gw, word);
  return { unknown: why && { word, why }, rest: text };
}

/** A forward's words address nobody. */
export const wordsOf = (gw: Gateway, message: Incoming): Addressed =>
  message.forwardedFrom === undefined ? splitWorkspace(gw, message, message.text) : { rest: message.text };

export const nameChoice: ChoiceKind<{ message: Incoming; word: string }> = {
  name: 'name',
  decide(gw, { payload: { message, word } }, { value }) {
    const texts = intakeTexts[gw.language];
    if (value === 'cancel') return texts.notSent;
    if (value === 'text') {
      resubmit(gw, { ...message, plainWord: word });
      return texts.sentAsText;
    }
    const slug = value === 'again' ? word : value.slice(PICK.length);
    // The word holds only letters, digits and dashes, so it is no pattern.
    resubmit(gw, { ...message, text: message.text.replace(new RegExp(`@ ?${word}`), `@${slug}`) });
    return value === 'again' ? texts.sentAgain : texts.workspacePicked(slug);
  },
};

/** Holds the message until its sender has said what the word means. The likeliest workspace comes first. */
export function askAboutName(gw: Gateway, message: Incoming, { word, why }: UnknownName) {
  const texts = intakeTexts[gw.language];
  const slugs = workspacesOf(gw, message).map(({ slug }) => slug);
  const offered = [...new Set([resembles(word, slugs) ?? [], slugs].flat())].slice(0, MOST_OFFERED);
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
