// Markdown messages that say why a voice note was not transcribed.
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, fence, md, paragraphs } from '../../../../shared/markdown/write.ts';

const VOICE_EXAMPLE = fence('voice:\n  command: [~/bin/transcribe, "{file}"]', 'yaml');

export const voiceTexts = catalogue(
  {
    notSetUp: paragraphs(
      'Voice notes need a transcriber on your computer. Name one in `config.yaml`:',
      VOICE_EXAMPLE,
      'Caraka’s `docs/files.md` has a ready script for whisper.cpp. Until then, please type your message.',
    ),
    cannotStart: (program: string) =>
      md`The transcriber ${code(program)} could not be started. In \`voice.command\`, give its full path first and each argument as an item of its own.`,
    failed: (program: string, why: string) =>
      md`The transcriber ${code(program)} failed: ${code(why)} Try \`voice.command\` on an Ogg/Opus file on your computer, or type your message.`,
    tooSlow: (minutes: number) =>
      `Transcribing took more than ${minutes} minutes and was stopped. Send a shorter note, or use a smaller model.`,
    tooLong: 'The transcriber printed too much. Make `voice.command` print only the transcript.',
    silent:
      'The transcriber found no words in that recording. Try again or type your message. If it always happens, the recording may need converting first: see `docs/files.md`.',
  },
  {
    notSetUp: paragraphs(
      'Pesan suara memerlukan program transkripsi di komputer Anda. Tuliskan di `config.yaml`:',
      VOICE_EXAMPLE,
      'Skrip siap pakai untuk whisper.cpp ada di `docs/files.md` milik Caraka. Sementara itu, silakan ketik pesan Anda.',
    ),
    cannotStart: (program) =>
      md`Program transkripsi ${code(program)} tidak bisa dijalankan. Di \`voice.command\`, tulis path lengkapnya lebih dulu, lalu tiap argumen sebagai butir tersendiri.`,
    failed: (program, why) =>
      md`Program transkripsi ${code(program)} gagal: ${code(why)} Coba \`voice.command\` pada berkas Ogg/Opus di komputer Anda, atau ketik pesan Anda.`,
    tooSlow: (minutes) =>
      `Transkripsi berjalan lebih dari ${minutes} menit dan dihentikan. Kirim pesan yang lebih pendek, atau gunakan model yang lebih kecil.`,
    tooLong: 'Keluaran program transkripsi terlalu panjang. Atur agar `voice.command` hanya mencetak transkripnya.',
    silent:
      'Program transkripsi tidak menemukan kata dalam rekaman itu. Coba lagi atau ketik pesan Anda. Jika selalu begini, rekamannya mungkin perlu dikonversi dulu: lihat `docs/files.md`.',
  },
);
