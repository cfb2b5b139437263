import { catalogue } from '../base/catalogue.ts';

/** Error messages about a saved secret. They never quote any part of the secret. */
export const secretTexts = catalogue(
  {
    pasteMistakes: {
      quotes: 'This secret is in quotes. Give it without them.',
      assignment: 'This secret is written as NAME=value or NAME: value. Give only the value, without quotes.',
      lines: 'This secret has more than one line. Give only the secret itself.',
      scheme: 'This secret starts with "Bearer" or "Bot". Give only what follows that word.',
      encoding: 'This secret is not UTF-8 text. Save it as UTF-8.',
      invisible: 'This secret has an invisible character in it. Copy it again from where it was made.',
    },
    damagedKey: (file: string) =>
      `${file} is damaged: it is empty, cut short, or holds more than the key. Put it back from a copy, or restore a backup. If you have neither, delete it: Caraka then makes a new key, and gives up its waiting tasks and schedules.`,
  },
  {
    pasteMistakes: {
      quotes: 'Rahasia ini diapit tanda kutip. Isikan tanpa tanda kutip.',
      assignment: 'Rahasia ini ditulis sebagai NAMA=nilai atau NAMA: nilai. Isikan nilainya saja, tanpa tanda kutip.',
      lines: 'Rahasia ini lebih dari satu baris. Isikan rahasianya saja.',
      scheme: 'Rahasia ini diawali "Bearer" atau "Bot". Isikan hanya yang sesudah kata itu.',
      encoding: 'Rahasia ini bukan teks UTF-8. Simpan sebagai UTF-8.',
      invisible: 'Rahasia ini memuat karakter tak terlihat. Salin lagi dari tempat pembuatannya.',
    },
    damagedKey: (file) =>
      `${file} rusak: kosong, terpotong, atau memuat lebih dari kuncinya. Kembalikan dari salinan, atau pulihkan cadangan. Bila keduanya tidak ada, hapus berkas itu: Caraka akan membuat kunci baru, dan membatalkan tugas yang menunggu serta jadwalnya.`,
  },
);
