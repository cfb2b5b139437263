/** Only the head of one of Caraka's own cards carries it. */
export const CARD_MARK = '🔐';

export const withoutCardMark = (text: string) => text.replaceAll(CARD_MARK, '🔒');
