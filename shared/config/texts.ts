import { catalogue } from '../base/catalogue.ts';

/** Error messages for YAML files. They never quote a value, since someone may have pasted a secret there. */
export const yamlTexts = catalogue(
  {
    at: (file: string, line: number, key: string, fix: string) => `${file}, line ${line}: ${key && `${key}: `}${fix}`,
    more: (count: number) => `…and ${count} more.`,
    unreadable: (file: string, why: string) => `Cannot read ${file} (${why}). It must be a file that you may read.`,
    encoding: 'This is not UTF-8 text. Save the file as UTF-8.',
    curlyQuotes: 'This value is in curly quotes. Use straight ones (").',
    fence: 'This ``` line came along from a web page or a chat. Remove it, and the one at the end.',
    duplicateKey: 'This key is set twice. Keep one.',
    documents: 'A second document starts here. Remove the "---" line.',
    backslash: 'A backslash is special between double quotes. Use single quotes.',
    quoteIt: 'YAML gives the first character of this value a meaning. Put the value in quotes.',
    syntax:
      'This is not valid YAML. Here and just above, check the indentation, the space after each colon, and that quotes and brackets are closed.',
    didYouMean: (key: string) => `Unknown key. Did you mean ${key}?`,
    knownKeys: (keys: string) => `Unknown key. Check its indentation; the keys that go here are ${keys}.`,
    secret: 'Secrets do not go in this file. Remove the line and run `caraka init`, which keeps them in secrets/.',
    missing: 'This is required. Add it.',
    empty: 'This is empty. Give it a value.',
    oneOf: (values: string) => `Use one of: ${values}.`,
    above: (least: string, inclusive: boolean) => `Use a number ${inclusive ? 'of at least' : 'above'} ${least}.`,
    atMost: (most: string) => `The most allowed is ${most}.`,
    invalid: 'This value is not allowed here. See docs/reference/config.md.',
    expected: {
      string: 'Use one piece of text, in quotes if it has brackets or a colon.',
      number: 'Use a plain number, such as 20.',
      int: 'Use a whole number.',
      boolean: 'Use true or false.',
      array: 'Use a list, such as [one, two], even for a single item.',
      object: 'Use "key: value" lines, indented under their section and with a space after each colon.',
    },
  },
  {
    at: (file, line, key, fix) => `${file}, baris ${line}: ${key && `${key}: `}${fix}`,
    more: (count) => `…dan ${count} lagi.`,
    unreadable: (file, why) => `${file} tidak bisa dibaca (${why}). Pastikan itu berkas yang boleh Anda baca.`,
    encoding: 'Ini bukan teks UTF-8. Simpan berkasnya sebagai UTF-8.',
    curlyQuotes: 'Nilai ini diapit tanda kutip lengkung. Pakai yang lurus (").',
    fence: 'Baris ``` ini terbawa dari halaman web atau chat. Hapus, begitu juga yang di akhir.',
    duplicateKey: 'Kunci ini ditulis dua kali. Sisakan satu.',
    documents: 'Dokumen kedua dimulai di sini. Hapus baris "---".',
    backslash: 'Garis miring terbalik punya arti khusus di dalam kutip ganda. Pakai kutip tunggal.',
    quoteIt: 'Karakter pertama nilai ini punya arti khusus di YAML. Apit nilainya dengan tanda kutip.',
    syntax:
      'Ini bukan YAML yang sah. Di sini dan tepat di atasnya, periksa indentasi, spasi setelah titik dua, serta penutup tanda kutip dan kurung.',
    didYouMean: (key) => `Kunci tidak dikenal. Maksud Anda ${key}?`,
    knownKeys: (keys) => `Kunci tidak dikenal. Periksa indentasinya; kunci yang berlaku di sini: ${keys}.`,
    secret:
      'Rahasia tidak disimpan di berkas ini. Hapus barisnya lalu jalankan `caraka init`, yang menyimpannya di secrets/.',
    missing: 'Ini wajib ada. Tambahkan.',
    empty: 'Ini kosong. Isi nilainya.',
    oneOf: (values) => `Pakai salah satu dari: ${values}.`,
    above: (least, inclusive) => `Pakai angka ${inclusive ? 'minimal' : 'di atas'} ${least}.`,
    atMost: (most) => `Batas atasnya ${most}.`,
    invalid: 'Nilai ini tidak berlaku di sini. Lihat docs/reference/config.md.',
    expected: {
      string: 'Pakai satu teks, diapit tanda kutip bila memuat kurung atau titik dua.',
      number: 'Pakai angka biasa, misalnya 20.',
      int: 'Pakai bilangan bulat.',
      boolean: 'Pakai true atau false.',
      array: 'Pakai daftar, misalnya [satu, dua], walau isinya hanya satu.',
      object: 'Pakai baris "kunci: nilai" yang menjorok di bawah bagiannya, dengan spasi setelah titik dua.',
    },
  },
);

/** The advice for each rule of the config's schema. `rule` in hints.ts looks these up by name. */
export const ruleTexts = catalogue(
  {
    senders: 'Nobody is allowed to send tasks. List at least your own id, or run `caraka init` to pair.',
    slug: 'Use up to 32 letters, digits, - or _, starting with a letter or digit.',
    machineName: 'Use up to 24 lower-case letters, digits or -, starting with a letter or digit.',
    sshDestination: 'Name the machine as you would to ssh, such as me@server, with no options or spaces.',
    belongsOnGateway:
      "This machine has joined a gateway, and this setting belongs in the gateway's config. Remove it here.",
    rightsBelongOnGateway:
      "This machine has joined a gateway, and rights belong in the gateway's config, under `machines`. Remove this here.",
    duplicateSlug: 'An earlier workspace has this slug. Give each its own.',
    preset: 'Use the id of a preset, such as claude-code.',
    url: 'Use a whole address that starts with http:// or https://.',
    reviewUrl: 'Use a whole address that starts with https://, with no password, ? or #.',
    timeZone: 'Use the name of a time zone, such as Asia/Jakarta or Europe/Berlin.',
    proxy: 'Use a whole address that starts with http://, https:// or socks5://.',
    workspaces: 'Add a workspace, such as [{ slug: shop, path: ~/dev/shop }], or run `caraka init`.',
    allowedCommand:
      'Give only the program and its subcommands, such as "git fetch" or "gh pr view", with no flags, paths or wildcards.',
    allowedHost: 'Give one host name, such as registry.npmjs.org, with no https://, port, path or wildcard.',
    allowedTool: 'Give one tool by the name that its card shows, such as WebSearch, with no brackets or wildcards.',
    allowedFolder: 'Give the whole path, starting with / or ~/.',
    allowedFolderTooWide:
      "This would open your whole home folder, or Caraka's own files. Name a folder such as ~/dev/docs.",
    twoForms: 'This does not go with `workspaces`. Move what it says into that list.',
    personName: 'Use up to 32 letters, digits, dots, - or _, starting with a letter or digit.',
    duplicateName: 'An earlier person has this name. Give each their own.',
    duplicateId: 'An earlier person has this id. An id belongs to one person.',
    personWithoutId: 'Give this person an id on at least one channel, under the name of that channel.',
    unknownWorkspace: 'No workspace has this slug. Write it exactly as it is under `workspaces`.',
    unknownPerson: 'Nobody has this name. Write it exactly as it is under `people`.',
    mayNotSee: 'This person may not see this workspace. Add it to their `workspaces`, or name someone else.',
    mayNotApprove:
      'This person cannot decide cards in this workspace. Name an operator or a member who may use it, and whose channel is set up.',
    tooFewApprovers:
      'Fewer than two people can decide cards in this workspace. Add an operator or a member, or remove `secondApproval`.',
    confirmOnWithoutCards: 'Only an operator or a member decides cards. Remove `confirmOn`, or change the role.',
    confirmOnWithoutIds:
      'This person needs an id on this channel and on another one, and both must be set up and not read-only.',
  },
  {
    senders: 'Belum ada yang boleh mengirim tugas. Cantumkan setidaknya id Anda, atau jalankan `caraka init`.',
    slug: 'Pakai paling banyak 32 huruf, angka, - atau _, diawali huruf atau angka.',
    machineName: 'Pakai paling banyak 24 huruf kecil, angka atau -, diawali huruf atau angka.',
    sshDestination: 'Tulis mesinnya seperti untuk ssh, misalnya me@server, tanpa opsi atau spasi.',
    belongsOnGateway:
      'Mesin ini bergabung dengan sebuah gateway, dan pengaturan ini tempatnya di konfigurasi gateway. Hapus dari sini.',
    rightsBelongOnGateway:
      'Mesin ini bergabung dengan sebuah gateway, dan hak diatur di konfigurasi gateway, di bawah `machines`. Hapus dari sini.',
    duplicateSlug: 'Slug ini sudah dipakai workspace sebelumnya. Beri masing-masing slug sendiri.',
    preset: 'Pakai id sebuah preset, misalnya claude-code.',
    url: 'Pakai alamat lengkap yang diawali http:// atau https://.',
    reviewUrl: 'Pakai alamat lengkap yang diawali https://, tanpa kata sandi, ? atau #.',
    timeZone: 'Pakai nama zona waktu, misalnya Asia/Jakarta atau Asia/Makassar.',
    proxy: 'Pakai alamat lengkap yang diawali http://, https:// atau socks5://.',
    workspaces: 'Tambahkan workspace, misalnya [{ slug: toko, path: ~/dev/toko }], atau jalankan `caraka init`.',
    allowedCommand:
      'Tulis hanya program dan subperintahnya, misalnya "git fetch" atau "gh pr view", tanpa opsi, path, atau wildcard.',
    allowedHost: 'Tulis satu nama host, misalnya registry.npmjs.org, tanpa https://, port, path, atau wildcard.',
    allowedTool: 'Tulis satu alat dengan nama di kartunya, misalnya WebSearch, tanpa kurung atau wildcard.',
    allowedFolder: 'Tulis path lengkapnya, diawali / atau ~/.',
    allowedFolderTooWide:
      'Ini akan membuka seluruh folder home Anda, atau berkas milik Caraka. Sebutkan folder seperti ~/dev/docs.',
    twoForms: 'Ini tidak bisa dipakai bersama `workspaces`. Pindahkan isinya ke daftar itu.',
    personName: 'Pakai paling banyak 32 huruf, angka, titik, - atau _, diawali huruf atau angka.',
    duplicateName: 'Nama ini sudah dipakai orang sebelumnya. Beri masing-masing nama sendiri.',
    duplicateId: 'Id ini sudah dipakai orang sebelumnya. Satu id hanya untuk satu orang.',
    personWithoutId: 'Beri orang ini id di setidaknya satu kanal, dengan nama kanal itu sebagai kuncinya.',
    unknownWorkspace: 'Tidak ada workspace dengan slug ini. Tulis persis seperti di `workspaces`.',
    unknownPerson: 'Tidak ada orang dengan nama ini. Tulis persis seperti di `people`.',
    mayNotSee:
      'Orang ini tidak boleh melihat workspace ini. Tambahkan ke `workspaces` miliknya, atau sebut orang lain.',
    mayNotApprove:
      'Orang ini tidak bisa memutuskan kartu di workspace ini. Sebut operator atau member yang boleh memakainya, dan yang kanalnya sudah disiapkan.',
    tooFewApprovers:
      'Kurang dari dua orang bisa memutuskan kartu di workspace ini. Tambahkan operator atau member, atau hapus `secondApproval`.',
    confirmOnWithoutCards: 'Hanya operator atau member yang memutuskan kartu. Hapus `confirmOn`, atau ubah perannya.',
    confirmOnWithoutIds:
      'Orang ini perlu id di kanal ini dan di satu kanal lain, dan keduanya harus sudah disiapkan dan bukan hanya-baca.',
  },
);
export type RuleName = keyof typeof ruleTexts.en;

export const configTexts = catalogue(
  {
    noConfig: (file: string) => `There is no config at ${file}. Run \`caraka init\` to make one.`,
    unknownAgent: (workspace: string, agent: string, known: string) =>
      `The workspace ${workspace} asks for the agent "${agent}", which has no preset. Choose one of: ${known}.`,
    noFolder: (path: string) => `There is no folder at ${path}. Create or mount it, or correct the path.`,
  },
  {
    noConfig: (file) => `Belum ada konfigurasi di ${file}. Jalankan \`caraka init\` untuk membuatnya.`,
    unknownAgent: (workspace, agent, known) =>
      `Workspace ${workspace} meminta agen "${agent}", yang tidak punya preset. Pilih salah satu: ${known}.`,
    noFolder: (path) => `Tidak ada folder di ${path}. Buat atau pasang foldernya, atau perbaiki path-nya.`,
  },
);
