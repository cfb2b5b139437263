// Helpers for declaring user-facing texts in English and Indonesian.

export type Language = 'en' | 'id';

/**
 * Pairs the English and Indonesian versions of a set of texts. The type check fails unless both have the same keys and
 * parameters.
 */
export const catalogue = <Texts>(en: Texts, id: NoInfer<Texts>): Record<Language, Texts> => ({ en, id });
