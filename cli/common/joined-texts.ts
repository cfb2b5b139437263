import { catalogue } from '../../shared/base/catalogue.ts';

export const joinedTexts = catalogue(
  {
    runOnGateway: (verb: string, host: string) =>
      `This machine has joined the gateway on ${host}, and runs only agents. Run 'caraka ${verb}' there.`,
  },
  {
    runOnGateway: (verb, host) =>
      `Mesin ini bergabung dengan gateway di ${host}, dan hanya menjalankan agen. Jalankan 'caraka ${verb}' di sana.`,
  },
);
