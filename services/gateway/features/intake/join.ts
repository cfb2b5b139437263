// Joins chat messages that belong together, called pieces: an album's photos, a long paste that the app split, or
// forwards and their comment.
import type { Incoming } from '../../core/conversations/incoming.ts';
import type { Pieces } from './store.ts';

/**
 * The longest gap between the send times of two pieces of one message. Arrival times would mislead, since unrelated
 * messages arrive together after the machine sleeps.
 */
const MAX_PIECE_GAP_MS = 10_000;
const MAX_PIECES = 50;

export function isNextPiece(pieces: Pieces, message: Incoming) {
  const [firstPiece] = pieces;
  const lastPiece = pieces.at(-1) ?? firstPiece;
  const isSameThread = firstPiece.thread === message.thread || Boolean(firstPiece.newThread && message.newThread);
  // A command's argument counts as the sender's own words, so no forward may become a part of it.
  const mayJoinTexts = firstPiece.forwardedFrom === message.forwardedFrom || !firstPiece.text.startsWith('/');
  const isSoonAfter = message.sentAt - lastPiece.sentAt <= MAX_PIECE_GAP_MS;
  const isBelowLimit = pieces.length < MAX_PIECES;
  return (
    firstPiece.chat.id === message.chat.id &&
    isSameThread &&
    mayJoinTexts &&
    isSoonAfter &&
    isBelowLimit &&
    !message.unsupported
  );
}

export function joinPieces(pieces: Pieces): Incoming {
  const [firstPiece, ...laterPieces] = pieces;
  if (!laterPieces.length) return firstPiece;
  const attachments = pieces.flatMap((piece) => piece.attachments ?? []);
  const piecesWithText = pieces.filter((piece) => piece.text);
  const textWithCaptionNote = ({ text, attachments: [ownAttachment] = [] }: Incoming) =>
    ownAttachment && text && piecesWithText.length > 1
      ? `${text} (caption of attachment ${attachments.indexOf(ownAttachment) + 1})`
      : text;
  const joinedMessage = { ...firstPiece, attachments, joined: true };
  if (laterPieces.every((piece) => piece.forwardedFrom === firstPiece.forwardedFrom))
    return { ...joinedMessage, text: piecesWithText.map(textWithCaptionNote).join('\n') };

  const comments = piecesWithText.filter((piece) => piece.forwardedFrom === undefined);
  const forwards = pieces.flatMap((piece) =>
    piece.forwardedFrom === undefined ? [] : { from: piece.forwardedFrom, text: textWithCaptionNote(piece) },
  );
  return { ...joinedMessage, forwardedFrom: undefined, text: comments.map(textWithCaptionNote).join('\n'), forwards };
}
