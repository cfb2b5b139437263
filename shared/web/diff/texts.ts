import { catalogue } from '../../base/catalogue.ts';

export const diffTexts = catalogue(
  {
    line: {
      same: (line: number) => `Line ${line}`,
      added: (line: number) => `Added line ${line}`,
      removed: (line: number) => `Removed line ${line}`,
    },
    gap: (from: number, to: number) => (from === to ? `Line ${from}` : `Lines ${from}–${to}`),
    show: (from: number, to: number) => (from === to ? `Show line ${from}` : `Show lines ${from} to ${to}`),
    noNewline: 'No line break at the end of the file',
    moreCharacters: (count: number) => `${count.toLocaleString('en')} more characters`,
    statuses: { added: 'new', deleted: 'deleted', renamed: 'renamed' },
  },
  {
    line: {
      same: (line) => `Baris ${line}`,
      added: (line) => `Baris ${line} yang ditambahkan`,
      removed: (line) => `Baris ${line} yang dihapus`,
    },
    gap: (from, to) => (from === to ? `Baris ${from}` : `Baris ${from}–${to}`),
    show: (from, to) => (from === to ? `Tampilkan baris ${from}` : `Tampilkan baris ${from} sampai ${to}`),
    noNewline: 'Tanpa pindah baris di akhir berkas',
    moreCharacters: (count) => `${count.toLocaleString('id')} karakter lagi`,
    statuses: { added: 'baru', deleted: 'dihapus', renamed: 'ganti nama' },
  },
);
