// Declares the texts that users read, in each language.

export type Language = 'en' | 'id';

/**
 * Pairs the English and Indonesian versions of a set of texts. The type check fails unless both have the same keys and
 * parameters.
 */
export const catalogue = <Texts>(en: Texts, id: NoInfer<Texts>): Record<Language, Texts> => ({ en, id });
