import { catalogue } from '../../shared/base/catalogue.ts';

export const databaseTexts = catalogue(
  { noDatabase: (home: string) => `Caraka has recorded nothing in ${home} yet. Run \`caraka start\` first.` },
  { noDatabase: (home) => `Caraka belum mencatat apa pun di ${home}. Jalankan \`caraka start\` dulu.` },
);
