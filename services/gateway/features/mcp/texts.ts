import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

export const mcpTexts = catalogue(
  {
    says: (clientDescription: string) => md`📨 **${clientDescription}** says, over MCP:`,
    asks: (clientDescription: string) => md`📨 **${clientDescription}** asks, over MCP:`,
    notAnApproval: 'Your answer approves nothing. Caraka only passes it on.',
    skipButton: 'Skip',
    withdrawn: 'The agent no longer waits for an answer.',
    unheard: '⚠️ The agent has not picked up your answer. It may have stopped.',
    left: '📥 Left in the inbox. The next IDE agent that checks it gets it.',
    readOnly: 'This chat is read-only, so it cannot leave messages for an agent.',
    tooLong: (most: number) => `Not saved: a message holds at most ${most} characters.`,
    full: (most: number) =>
      `Not saved: ${most} messages are still unread. Have your IDE agent call its \`inbox\` tool.`,
    tooFast: (most: number) => `Not sent: Caraka passes on at most ${most} messages a minute. Try again in a minute.`,
    tooManyOpen: (most: number) => `Not asked: ${most} questions are still open. Wait until one is answered.`,
  },
  {
    says: (clientDescription) => md`📨 **${clientDescription}** mengabarkan, lewat MCP:`,
    asks: (clientDescription) => md`📨 **${clientDescription}** bertanya, lewat MCP:`,
    notAnApproval: 'Jawaban Anda tidak menyetujui apa pun. Caraka hanya meneruskannya.',
    skipButton: 'Lewati',
    withdrawn: 'Agen tidak lagi menunggu jawaban.',
    unheard: '⚠️ Agen belum mengambil jawaban Anda. Mungkin ia sudah berhenti.',
    left: '📥 Dititipkan di kotak masuk. Agen IDE yang berikutnya memeriksa akan menerimanya.',
    readOnly: 'Chat ini hanya-baca, jadi tidak bisa menitipkan pesan untuk agen.',
    tooLong: (most) => `Tidak disimpan: satu pesan paling banyak ${most} karakter.`,
    full: (most) => `Tidak disimpan: ${most} pesan belum dibaca. Minta agen IDE Anda memanggil alat \`inbox\`.`,
    tooFast: (most) =>
      `Tidak terkirim: Caraka meneruskan paling banyak ${most} pesan per menit. Coba lagi semenit lagi.`,
    tooManyOpen: (most) => `Tidak ditanyakan: ${most} pertanyaan masih terbuka. Tunggu sampai ada yang dijawab.`,
  },
);
