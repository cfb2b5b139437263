import { catalogue } from '../../../../shared/base/catalogue.ts';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';

export const followUpTexts = catalogue(
  {
    requestIsOpen: (summary: string) =>
      paragraphs(
        lines('The agent is still waiting for your decision on its card above:', summary),
        '“Reject with this” rejects that, and gives your message as the reason.',
      ),
    sendButton: 'Send it now',
    rejectButton: 'Reject with this',
    removeButton: 'Remove it',
    started: '▶️ Your queued message has started.',
    sentNow: 'Your message goes to the running task, and will not run as a new one.',
    removed: '🗑 Your message was removed from the queue.',
    taskHasEnded: 'That task has ended, so your message stays in the queue.',
    requestHasClosed: 'That card has closed, so your message stays in the queue.',
  },
  {
    requestIsOpen: (summary) =>
      paragraphs(
        lines('Agen masih menunggu keputusan Anda di kartunya di atas:', summary),
        '“Tolak dengan ini” menolaknya, dengan pesan Anda sebagai alasan.',
      ),
    sendButton: 'Kirim sekarang',
    rejectButton: 'Tolak dengan ini',
    removeButton: 'Hapus',
    started: '▶️ Pesan Anda yang mengantre sudah dimulai.',
    sentNow: 'Pesan Anda dikirim ke tugas yang berjalan, dan tidak dijalankan sebagai tugas baru.',
    removed: '🗑 Pesan Anda dihapus dari antrean.',
    taskHasEnded: 'Tugas itu sudah berakhir, jadi pesan Anda tetap mengantre.',
    requestHasClosed: 'Kartu itu sudah ditutup, jadi pesan Anda tetap mengantre.',
  },
);
