import { code, lines, md, paragraphs, raw } from '../markdown/write.ts';
import { money, plural } from './amounts.ts';
import { catalogue } from './catalogue.ts';

type Setting = 'model' | 'mode';

interface Usage {
  used: number;
  size: number;
  cost?: { amount: number; currency: string };
}

const share = ({ used, size }: Usage) => (size > 0 ? Math.round((100 * used) / size) : 0);
const grouped = (count: number, separator: string) => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, separator);

export const commandTexts = catalogue(
  {
    about: {
      new: 'Start a new session',
      stop: 'Stop the running task in this workspace',
      status: 'Show what is going on here',
      steer: 'Tell the running agent something',
      retry: 'Continue the last task that did not finish',
      queue: 'List the waiting tasks, and remove one',
      fork: 'Run a task beside the others, in its own git worktree',
      merge: "Show this fork's changes, to merge, keep or discard",
      diff: 'Get the uncommitted changes, or all since a commit',
      file: 'Get a file from the workspace',
      sessions: "List this chat's sessions, and pick one",
      close: 'Close this session',
      resume: 'Continue a session from the computer',
      handoff: 'Hand this session to the computer',
      ws: 'List the workspaces, and pick one',
      model: "Choose the agent's model",
      mode: "Choose the agent's mode",
      switch: 'Use another agent in this session',
      commands: "List the agent's own commands",
      usage: 'Show the context used and the cost',
      yolo: 'Let ordinary requests through for a while',
      lock: 'End all that lets work through without a card',
      grants: 'List all that lets work through without a card',
      groups: "Change a group's workspaces, or stop serving it",
      remember: 'Keep a note for later tasks',
      forget: 'Erase something from memory',
      memory: 'List or search what is remembered',
      cron: 'Run a task on a schedule',
      inbox: 'Leave a message for an IDE agent',
      help: 'List these commands',
    },
    intro:
      'Send a task, and the coding agent on your machine does it. Before it changes anything, you get a card. Begin with `@name` to pick a workspace.',
    operatorOnly: (name: string) => md`Only the operator can use ${code(`/${name}`)}.`,
    takesNoArgument: (name: string) =>
      md`${code(`/${name}`)} takes nothing after it, so nothing was done. Send it alone.`,
    wordsUnused: (name: string) => md`The words after ${code(`/${name}`)} were not used, and did not reach the agent.`,
    notYourTask: 'Only the person who sent that task can do this.',

    states: {
      idle: 'idle',
      queued: 'queued',
      running: 'running',
      awaiting: 'awaiting approval',
      done: 'done',
      failed: 'failed',
      cancelled: 'cancelled',
      parked: 'paused',
      closed: 'closed',
    },
    idle: (workspace?: string) =>
      workspace ? md`💬 **${workspace}**: idle` : '💬 Caraka is idle here. Pick a workspace with `/ws`.',
    agentLine: (agent: string, model?: string | null) => md`Agent: ${model ? `${agent} (${model})` : agent}`,
    busyElsewhere: 'The workspace is busy with another session.',
    waitingLine: (count: number) => `Waiting: ${plural(count, 'task')}`,
    readOnlyLine: 'Mode: read-only',
    runnerAwayLine: '⚠️ The agent runner is down. Start it with `caraka ctl start agent-runner`.',
    newestSessions: 'Newest sessions (`/sessions` picks one):',

    nothingRuns: 'Nothing is running here.',
    stopping: (workspace: string) => md`⏹ Stopping the task in ${workspace}.`,
    queueEmpty: (workspace: string) => md`No task is waiting for ${workspace}.`,
    queueOf: (workspace: string, count: number) => md`**${plural(count, 'task')} waiting for ${workspace}**`,
    fromElsewhere: '(from another chat)',
    removeButton: (position: number) => `Remove ${position}`,
    unqueued: '🗑 The task was removed from the queue.',
    noLongerWaiting: 'That task is no longer waiting. `/stop` stops a running one.',

    noSuchWorkspace: (name: string) => md`There is no workspace ${code(name)}. \`/ws\` lists them.`,
    pickWorkspace: 'Pick one for new tasks, or begin a task with `@name`.',
    sessionOpened: '💬 New session. Send its first task.',
    whichSession: 'Which session do you want to continue?',
    sessionPicked: (label: string) => md`Continuing ${raw(label)}`,
    continueHere: '👋 This session continues here.',
    noSession: 'This chat has no open session. Send a task to start one.',
    noSessionHere: 'No session is open here. Send `/close` where the session is.',
    stillBusy: 'This session still has a task. End it first with `/stop` or `/queue`.',
    sessionClosed: '🗄 Session closed. The next task starts a new one.',

    sendIgnored: (path: string, workspace: string, chat?: string) =>
      paragraphs(
        md`**Send ${code(path)} from ${workspace}?**`,
        'Git ignores this file, so it may hold secrets.',
        chat && md`It was asked for by ${chat}, and would go there.`,
      ),
    aGroup: (title: string) => `the group ${title}`,
    anotherChat: (id: string) => `the chat ${id}`,
    sendIgnoredButton: 'Send it',
    refuseIgnoredButton: 'Do not send',
    operatorAsked: (path: string) =>
      md`Git ignores ${code(path)}, so it may hold secrets. The operator has been asked whether to send it.`,
    notSent: (path: string) => md`${code(path)} was not sent.`,

    noSuchPreset: (id: string, known: string[]) => md`There is no preset ${code(id)}. There are: ${known.join(', ')}.`,
    sameAgent: (id: string) => md`This session already uses ${id}.`,
    switched: (id: string) =>
      md`🔁 From the next task on, this session uses **${id}**, which does not know what was said so far.`,
    whichSetting: (setting: Setting) => `Which ${setting} should this session use?`,
    noSuchSetting: (setting: Setting, name: string) =>
      md`${code(name)} does not name exactly one ${setting} on offer here.`,
    settingChanged: (setting: Setting, label: string) => md`✅ From the next task on, the ${setting} is **${label}**.`,
    noOffers: (setting: Setting) =>
      `The agent has offered no choice of ${setting}. If it has any, they show after its first task.`,
    agentCommands: "The agent's own commands. Send one like any task:",
    noAgentCommands: 'The agent has named no commands of its own. If it has any, they show after its first task.',
    usage: (usage: Usage) =>
      lines(
        `Context: ${grouped(usage.used, ',')} of ${grouped(usage.size, ',')} tokens (${share(usage)}%)`,
        usage.cost && `Cost: ${money(usage.cost)}`,
        'As the agent last reported them.',
      ),
    noUsage: 'The agent has reported no usage for this session yet.',
  },
  {
    about: {
      new: 'Mulai sesi baru',
      stop: 'Hentikan tugas yang berjalan di workspace ini',
      status: 'Lihat keadaan di sini',
      steer: 'Beri arahan kepada agen yang sedang bekerja',
      retry: 'Lanjutkan tugas terakhir yang tidak selesai',
      queue: 'Lihat antrean tugas, dan hapus salah satu',
      fork: 'Jalankan tugas berdampingan, di worktree git tersendiri',
      merge: 'Tampilkan perubahan fork ini untuk digabungkan, disimpan, atau dibuang',
      diff: 'Ambil perubahan yang belum di-commit, atau semua sejak suatu commit',
      file: 'Ambil berkas dari workspace',
      sessions: 'Lihat sesi di chat ini, dan pilih satu',
      close: 'Tutup sesi ini',
      resume: 'Lanjutkan sesi dari komputer',
      handoff: 'Serahkan sesi ini ke komputer',
      ws: 'Lihat daftar workspace, dan pilih satu',
      model: 'Pilih model agen',
      mode: 'Pilih mode agen',
      switch: 'Pakai agen lain di sesi ini',
      commands: 'Lihat perintah milik agen',
      usage: 'Lihat pemakaian konteks dan biaya',
      yolo: 'Loloskan permintaan biasa untuk sementara',
      lock: 'Akhiri semua yang meloloskan pekerjaan tanpa kartu',
      grants: 'Lihat semua yang meloloskan pekerjaan tanpa kartu',
      groups: 'Ubah workspace sebuah grup, atau berhenti melayaninya',
      remember: 'Simpan catatan untuk tugas berikutnya',
      forget: 'Hapus sesuatu dari memori',
      memory: 'Lihat atau cari isi memori',
      cron: 'Jalankan tugas menurut jadwal',
      inbox: 'Titipkan pesan untuk agen IDE',
      help: 'Lihat daftar perintah ini',
    },
    intro:
      'Kirim tugas, dan agen koding di komputer Anda mengerjakannya. Sebelum ia mengubah apa pun, Anda mendapat kartu. Awali dengan `@nama` untuk memilih workspace.',
    operatorOnly: (name) => md`Hanya operator yang bisa memakai ${code(`/${name}`)}.`,
    takesNoArgument: (name) =>
      md`${code(`/${name}`)} tidak menerima apa pun sesudahnya, jadi tidak ada yang dilakukan. Kirim perintahnya saja.`,
    wordsUnused: (name) => md`Kata-kata setelah ${code(`/${name}`)} tidak dipakai, dan tidak sampai ke agen.`,
    notYourTask: 'Hanya pengirim tugas itu yang bisa melakukannya.',

    states: {
      idle: 'siap',
      queued: 'mengantre',
      running: 'berjalan',
      awaiting: 'menunggu persetujuan',
      done: 'selesai',
      failed: 'gagal',
      cancelled: 'dibatalkan',
      parked: 'dijeda',
      closed: 'ditutup',
    },
    idle: (workspace) =>
      workspace ? md`💬 **${workspace}**: siap` : '💬 Caraka siap di sini. Pilih workspace dengan `/ws`.',
    agentLine: (agent, model) => md`Agen: ${model ? `${agent} (${model})` : agent}`,
    busyElsewhere: 'Workspace sedang dipakai sesi lain.',
    waitingLine: (count) => `Mengantre: ${count} tugas`,
    readOnlyLine: 'Mode: hanya-baca',
    runnerAwayLine: '⚠️ Agent runner mati. Jalankan dengan `caraka ctl start agent-runner`.',
    newestSessions: 'Sesi terbaru (pilih dengan `/sessions`):',

    nothingRuns: 'Tidak ada yang berjalan di sini.',
    stopping: (workspace) => md`⏹ Menghentikan tugas di ${workspace}.`,
    queueEmpty: (workspace) => md`Tidak ada tugas yang mengantre untuk ${workspace}.`,
    queueOf: (workspace, count) => md`**${count} tugas mengantre untuk ${workspace}**`,
    fromElsewhere: '(dari chat lain)',
    removeButton: (position) => `Hapus ${position}`,
    unqueued: '🗑 Tugas dihapus dari antrean.',
    noLongerWaiting: 'Tugas itu tidak lagi mengantre. `/stop` menghentikan tugas yang berjalan.',

    noSuchWorkspace: (name) => md`Tidak ada workspace ${code(name)}. Lihat daftarnya dengan \`/ws\`.`,
    pickWorkspace: 'Pilih satu untuk tugas baru, atau awali tugas dengan `@nama`.',
    sessionOpened: '💬 Sesi baru. Kirim tugas pertamanya.',
    whichSession: 'Sesi mana yang ingin dilanjutkan?',
    sessionPicked: (label) => md`Melanjutkan ${raw(label)}`,
    continueHere: '👋 Sesi ini berlanjut di sini.',
    noSession: 'Chat ini tidak punya sesi terbuka. Kirim tugas untuk memulainya.',
    noSessionHere: 'Tidak ada sesi terbuka di sini. Kirim `/close` di tempat sesinya.',
    stillBusy: 'Sesi ini masih punya tugas. Akhiri dulu dengan `/stop` atau `/queue`.',
    sessionClosed: '🗄 Sesi ditutup. Tugas berikutnya memulai sesi baru.',

    sendIgnored: (path, workspace, chat) =>
      paragraphs(
        md`**Kirim ${code(path)} dari ${workspace}?**`,
        'Git mengabaikan berkas ini, jadi isinya mungkin rahasia.',
        chat && md`Berkas ini diminta oleh ${chat}, dan akan dikirim ke sana.`,
      ),
    aGroup: (title) => `grup ${title}`,
    anotherChat: (id) => `chat ${id}`,
    sendIgnoredButton: 'Kirim',
    refuseIgnoredButton: 'Jangan kirim',
    operatorAsked: (path) =>
      md`Git mengabaikan ${code(path)}, jadi isinya mungkin rahasia. Operator sudah ditanya apakah boleh dikirim.`,
    notSent: (path) => md`${code(path)} tidak dikirim.`,

    noSuchPreset: (id, known) => md`Tidak ada preset ${code(id)}. Yang tersedia: ${known.join(', ')}.`,
    sameAgent: (id) => md`Sesi ini sudah memakai ${id}.`,
    switched: (id) => md`🔁 Mulai tugas berikutnya, sesi ini memakai **${id}**, yang tidak tahu percakapan sejauh ini.`,
    whichSetting: (setting) => `Sesi ini memakai ${setting} yang mana?`,
    noSuchSetting: (setting, name) => md`${code(name)} tidak menunjuk tepat satu ${setting} yang tersedia di sini.`,
    settingChanged: (setting, label) => md`✅ Mulai tugas berikutnya, ${setting} yang dipakai adalah **${label}**.`,
    noOffers: (setting) =>
      `Agen belum menawarkan pilihan ${setting}. Jika ada, pilihannya muncul setelah tugas pertama.`,
    agentCommands: 'Perintah milik agen. Kirim seperti tugas biasa:',
    noAgentCommands: 'Agen belum menyebut perintahnya. Jika ada, daftarnya muncul setelah tugas pertama.',
    usage: (usage) =>
      lines(
        `Konteks: ${grouped(usage.used, '.')} dari ${grouped(usage.size, '.')} token (${share(usage)}%)`,
        usage.cost && `Biaya: ${money(usage.cost)}`,
        'Menurut laporan terakhir agen.',
      ),
    noUsage: 'Agen belum melaporkan pemakaian untuk sesi ini.',
  },
);
