// Every text that a user reads is in this folder, one file for each topic.

export type Language = 'en' | 'id';

/** The Indonesian must have every entry of the English, with the same parameters, or the type check fails. */
export const catalogue = <Texts>(en: Texts, id: NoInfer<Texts>): Record<Language, Texts> => ({ en, id });
