import { catalogue } from '../../../../shared/base/catalogue.ts';
import { lines, md } from '../../../../shared/markdown/write.ts';

type Options = { label: string; style?: 'good' | 'danger' }[];

function replyInstructions(code: string, options: Options) {
  function replyWord({ style }: Options[number], index: number) {
    // A lone option gets a number too. Under a status that names a request, `ok` would read as allowing that request.
    if (style === 'good') return 'ok';
    return style === 'danger' ? 'no' : index + 1;
  }
  return lines(...options.map((option, index) => md`\`${replyWord(option, index)} ${code}\` → ${option.label}`));
}

export const choiceTexts = catalogue(
  {
    howToAnswer: (code: string, options: Options) => lines('Reply with:', replyInstructions(code, options)),
    expired: '⌛ This card has expired.',
    closed: 'This card is closed.',
    void: '🚫 This card is closed, because the rights of the people concerned have changed.',
    decidedBy: (names: string) => md`Decided by ${names}.`,
    together: (names: string[]) => names.join(' and '),
    chose: (name: string, label: string) => md`☑️ ${name} chose “${label}”.`,
    waitingFor: (groups: string[][]) =>
      md`⏳ Waiting for ${groups.map((names) => names.join(' or ')).join(', and for ')}.`,
    onTwoChannels: (name: string) => `${name} on two channels`,
    onAnotherChannel: (name: string) => `${name} on another channel`,
    onChannel: (name: string, channel: string) => `${name} on ${channel}`,
    nobodyCanDecide: '🚫 Nobody who is on a chat app may decide this. Ask an operator to add such a person.',
    you: 'you',
    asksForSecond: (name: string) => md`✋ ${name} asks for a second approval.`,
    asksForDecision: (name: string) => md`✋ ${name} needs your decision.`,
    noAnswerFrom: (names: string[]) => md`⌛ No answer came in time from ${names.join(' or ')}.`,
    refusals: {
      yoursIsElsewhere: 'This card is for someone else. Yours is in your direct chat with the bot.',
      forged: 'This button is not valid, so nothing was decided. /status shows what waits for you.',
      notYours: 'Only the person this card is for can decide it.',
      expired: 'This card has expired, so nothing was decided.',
      spent: 'This card is already closed, so nothing changed.',
      noSecond:
        'This needs a second person from secondApproval, and nobody else there may decide it. Nothing was decided.',
    },
    wrongCode: 'No open card has that code, so nothing was decided. Check the code on the card.',
    codesClosed:
      'That was the fifth wrong code, so this session takes no more codes. Send `/stop`, then `/new`, and give the task again.',
    noOpenCard:
      'That looks like the answer to a card, but none is open. If it was meant for the agent, say it in other words.',
    noSuchOption: 'That card has no such option. Reply exactly as the card shows.',
    codeNotTyped: 'A code counts only in a new message that you type yourself.',
  },
  {
    howToAnswer: (code, options) => lines('Balas dengan:', replyInstructions(code, options)),
    expired: '⌛ Kartu ini sudah kedaluwarsa.',
    closed: 'Kartu ini sudah ditutup.',
    void: '🚫 Kartu ini ditutup, karena hak orang-orang yang terkait telah berubah.',
    decidedBy: (names) => md`Diputuskan oleh ${names}.`,
    together: (names) => names.join(' dan '),
    chose: (name, label) => md`☑️ ${name} memilih “${label}”.`,
    waitingFor: (groups) => md`⏳ Menunggu ${groups.map((names) => names.join(' atau ')).join(', dan ')}.`,
    onTwoChannels: (name) => `${name} di dua kanal`,
    onAnotherChannel: (name) => `${name} di kanal lain`,
    onChannel: (name, channel) => `${name} di ${channel}`,
    nobodyCanDecide: '🚫 Tidak ada orang di aplikasi chat yang boleh memutuskan ini. Minta operator menambahkannya.',
    you: 'Anda',
    asksForSecond: (name) => md`✋ ${name} meminta persetujuan kedua.`,
    asksForDecision: (name) => md`✋ ${name} perlu keputusan Anda.`,
    noAnswerFrom: (names) => md`⌛ Tidak ada jawaban tepat waktu dari ${names.join(' atau ')}.`,
    refusals: {
      yoursIsElsewhere: 'Kartu ini untuk orang lain. Kartu Anda ada di chat pribadi Anda dengan bot.',
      forged: 'Tombol ini tidak sah, jadi tidak ada yang diputuskan. Lihat yang menunggu Anda di /status.',
      notYours: 'Hanya orang yang dituju kartu ini yang bisa memutuskannya.',
      expired: 'Kartu ini sudah kedaluwarsa, jadi tidak ada yang diputuskan.',
      spent: 'Kartu ini sudah ditutup, jadi tidak ada yang berubah.',
      noSecond:
        'Ini perlu orang kedua dari secondApproval, dan tidak ada orang lain di sana yang boleh memutuskannya. Tidak ada yang diputuskan.',
    },
    wrongCode: 'Tidak ada kartu terbuka dengan kode itu, jadi tidak ada yang diputuskan. Periksa kode di kartu.',
    codesClosed:
      'Itu kode salah yang kelima, jadi sesi ini tidak menerima kode lagi. Kirim `/stop`, lalu `/new`, dan ulangi tugasnya.',
    noOpenCard:
      'Itu seperti jawaban untuk kartu, tetapi tidak ada kartu terbuka. Jika untuk agen, tulis dengan kata lain.',
    noSuchOption: 'Kartu itu tidak punya pilihan tersebut. Balas persis seperti di kartu.',
    codeNotTyped: 'Kode hanya berlaku dalam pesan baru yang Anda ketik sendiri.',
  },
);
