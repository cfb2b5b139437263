/** The emoji that starts Caraka's own cards. It is replaced in all other text, so that nobody can imitate a card. */
export const CARD_MARK = '🔐';

export const withoutCardMark = (text: string) => text.replaceAll(CARD_MARK, '🔒');
