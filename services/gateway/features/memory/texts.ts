import { catalogue } from '../../../../shared/base/catalogue.ts';

type MemoryKind = 'note' | 'observation';

/** `isShared` is whether the person's direct chats on several channels share the items. */
const inChats = (isShared: boolean) => (isShared ? 'in your direct chats' : 'in this chat');
const inChatsInIndonesian = (isShared: boolean) => (isShared ? 'di chat pribadi Anda' : 'di chat ini');

export const memoryTexts = catalogue(
  {
    off: 'Memory is off, so nothing is kept or recalled. To turn it on, set `memory.provider` to `local` in `config.yaml`.',
    noted: (id: number, isShared: boolean) =>
      `🧠 Noted. The agent gets this note with your related tasks ${inChats(isShared)}. \`/forget ${id}\` erases it.`,
    redacted: 'It seemed to hold a secret, which was left out.',
    tooLong: (most: number) => `Not kept: a note holds at most ${most} characters. Split it into several.`,
    tooMany: (most: number) => `Not kept: you have ${most} notes here already. Erase some with \`/forget\`.`,
    noWords: 'Not kept: a note is recalled by its words, and this one has only very common ones. Name its subject.',
    whichNumber: (most: number) => `Give up to ${most} numbers from \`/memory\`, as in \`/forget 12\`.`,
    noSuchItem: (id: number, isShared: boolean) =>
      `You have no item ${id} ${inChats(isShared)}. \`/memory\` lists them.`,
    forgotten: (id: number) => `🗑 Item ${id} is erased.`,
    empty: (isShared: boolean) =>
      `Nothing is remembered for you ${inChats(isShared)} yet. \`/remember <note>\` keeps a note.`,
    nothingFound: (isShared: boolean) =>
      `None of your notes or earlier tasks ${inChats(isShared)} has those words. \`/memory\` lists the newest items.`,
    heading: (kind: MemoryKind, shown: number, all: number) =>
      `**${kind === 'note' ? 'Your notes' : 'Your earlier tasks'}**${shown < all ? ` (${shown} of ${all})` : ''}`,
    howTo: '`/memory <words>` searches, and `/forget <number>` erases.',
  },
  {
    off: 'Memori mati, jadi tidak ada yang disimpan atau diingat. Untuk menyalakannya, isi `memory.provider` dengan `local` di `config.yaml`.',
    noted: (id, isShared) =>
      `🧠 Dicatat. Agen menerima catatan ini bersama tugas Anda yang berkaitan ${inChatsInIndonesian(isShared)}. Hapus dengan \`/lupakan ${id}\`.`,
    redacted: 'Catatan itu tampaknya berisi rahasia, dan bagian itu tidak disimpan.',
    tooLong: (most) => `Tidak disimpan: satu catatan paling banyak ${most} karakter. Pecah menjadi beberapa catatan.`,
    tooMany: (most) => `Tidak disimpan: Anda sudah punya ${most} catatan di sini. Hapus sebagian dengan \`/lupakan\`.`,
    noWords:
      'Tidak disimpan: catatan dicari lewat kata-katanya, dan yang ini hanya berisi kata umum. Sebutkan topiknya.',
    whichNumber: (most) => `Sebutkan paling banyak ${most} nomor dari \`/memori\`, misalnya \`/lupakan 12\`.`,
    noSuchItem: (id, isShared) =>
      `Anda tidak punya butir ${id} ${inChatsInIndonesian(isShared)}. Lihat daftarnya dengan \`/memori\`.`,
    forgotten: (id) => `🗑 Butir ${id} sudah dihapus.`,
    empty: (isShared) =>
      `Belum ada yang diingat untuk Anda ${inChatsInIndonesian(isShared)}. Simpan catatan dengan \`/ingat <catatan>\`.`,
    nothingFound: (isShared) =>
      `Tidak ada catatan atau tugas ${inChatsInIndonesian(isShared)} yang memuat kata itu. \`/memori\` menampilkan yang terbaru.`,
    heading: (kind, shown, all) =>
      `**${kind === 'note' ? 'Catatan Anda' : 'Tugas Anda sebelumnya'}**${shown < all ? ` (${shown} dari ${all})` : ''}`,
    howTo: 'Cari dengan `/memori <kata>`, dan hapus dengan `/lupakan <nomor>`.',
  },
);
