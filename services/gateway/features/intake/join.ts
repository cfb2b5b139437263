// Makes one message of several that were sent as one: an album, a split paste, or forwards and their comment.
import type { Incoming } from '../../core/conversations/incoming.ts';
import type { Pieces } from './store.ts';

/**
 * Pieces must have been sent this close together, since after the machine sleeps, unrelated messages arrive at once.
 */
const SENT_TOGETHER_MS = 10_000;
const MAX_PIECES = 50;

export function isNextPiece(pieces: Pieces, message: Incoming) {
  const [first] = pieces;
  const last = pieces.at(-1) ?? first;
  const isSameThread = first.thread === message.thread || Boolean(first.newThread && message.newThread);
  // A command's argument counts as the sender's own words, so no forward may become a part of it.
  const mayMix = first.forwardedFrom === message.forwardedFrom || !first.text.startsWith('/');
  const isSoonAfter = message.sentAt - last.sentAt <= SENT_TOGETHER_MS;
  const isBelowLimit = pieces.length < MAX_PIECES;
  return (
    first.chat.id === message.chat.id && isSameThread && mayMix && isSoonAfter && isBelowLimit && !message.unsupported
  );
}

export function joinPieces(pieces: Pieces): Incoming {
  const [first, ...rest] = pieces;
  if (!rest.length) return first;
  const attachments = pieces.flatMap((piece) => piece.attachments ?? []);
  const worded = pieces.filter((piece) => piece.text);
  const captioned = ({ text, attachments: [own] = [] }: Incoming) =>
    own && text && worded.length > 1 ? `${text} (caption of attachment ${attachments.indexOf(own) + 1})` : text;
  const joined = { ...first, attachments, joined: true };
  if (rest.every((piece) => piece.forwardedFrom === first.forwardedFrom))
    return { ...joined, text: worded.map(captioned).join('\n') };

  const comments = worded.filter((piece) => piece.forwardedFrom === undefined);
  const forwards = pieces.flatMap((piece) =>
    piece.forwardedFrom === undefined ? [] : { from: piece.forwardedFrom, text: captioned(piece) },
  );
  return { ...joined, forwardedFrom: undefined, text: comments.map(captioned).join('\n'), forwards };
}
