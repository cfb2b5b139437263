// Joins chat messages that belong together, called pieces: an album's photos, a long paste that the app split, or
// forwards and their comment.
import type { Incoming } from '../../core/conversations/incoming.ts';
import type { MessagePieces } from './store.ts';

/**
 * The longest gap between two messages that still count as one album or split paste. Send times are compared, not
 * arrival times, because unrelated messages all arrive at once when the machine wakes from sleep.
 */
const MAX_PIECE_GAP_MS = 10_000;
const MAX_JOINED_PIECES = 50;

export function isNextPiece(pieces: MessagePieces, message: Incoming) {
  const [firstPiece] = pieces;
  const lastPiece = pieces.at(-1) ?? firstPiece;
  const isSameThread = firstPiece.thread === message.thread || Boolean(firstPiece.newThread && message.newThread);
  // Never join forwarded text to a /command, because a command's argument is trusted as the sender's own words.
  const mayJoinTexts = firstPiece.forwardedFrom === message.forwardedFrom || !firstPiece.text.startsWith('/');
  const isSoonAfterLastPiece = message.sentAt - lastPiece.sentAt <= MAX_PIECE_GAP_MS;
  const hasRoomForPiece = pieces.length < MAX_JOINED_PIECES;
  return (
    firstPiece.chat.id === message.chat.id &&
    isSameThread &&
    mayJoinTexts &&
    isSoonAfterLastPiece &&
    hasRoomForPiece &&
    !message.unsupported
  );
}

export function joinPieces(pieces: MessagePieces): Incoming {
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
  const forwardedTexts = pieces.flatMap((piece) =>
    piece.forwardedFrom === undefined ? [] : { from: piece.forwardedFrom, text: textWithCaptionNote(piece) },
  );
  return {
    ...joinedMessage,
    forwardedFrom: undefined,
    text: comments.map(textWithCaptionNote).join('\n'),
    forwards: forwardedTexts,
  };
}
