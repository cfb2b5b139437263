// Declares the texts that users read, in each language.

export type Language = 'en' | 'id';

/**
 * The Indonesian texts must have every entry of the English ones, with the same parameters, or the type check fails.
 */
export const catalogue = <Texts>(en: Texts, id: NoInfer<Texts>): Record<Language, Texts> => ({ en, id });
