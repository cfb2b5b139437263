import { duration, plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { code, md, raw, shorten } from '../../../../shared/markdown/write.ts';

const MAX_STEP_CHARS = 60;

export const statusTexts = catalogue(
  {
    states: {
      idle: 'idle',
      queued: 'queued',
      running: 'running',
      awaiting: 'awaiting approval',
      done: 'done',
      background: 'done, with background jobs',
      failed: 'failed',
      cancelled: 'cancelled',
      parked: 'paused',
      closed: 'closed',
    },
    groups: {
      waiting: '**Waiting for you**',
      waitingForOthers: '**Waiting for others**',
      unfinished: '**Not finished**',
      running: '**At work**',
      done: '**Done lately**',
    },
    elapsed: (ms: number, branch?: string) =>
      md`↳ started ${duration(ms, 'en')} ago${raw(branch ? md`, on ${code(branch)}` : '')}`,
    step: (step: string) => md`↳ now: ${code(shorten(step, MAX_STEP_CHARS))}`,
    asks: (summary: string) => `↳ asks: ${summary}`,
    stopping: '↳ told to stop',
    elsewhere: 'in another chat',
    more: (count: number) => `…and ${count} more`,
    busyForOthers: (slugs: string[]) => md`Busy for another chat: ${slugs.join(', ')}`,
    idle: (slugs: string[]) => md`💤 Idle: ${slugs.join(', ')}`,
    currentHeading: '**Your messages go to**',
    showButton: (name: string) => `Show card: ${name}`,
    closed: 'That card is no longer open.',
    agentLine: (agent: string, model?: string | null) => md`Agent: ${model ? `${agent} (${model})` : agent}`,
    busyElsewhere: 'The workspace is busy with another session.',
    waitingLine: (count: number) => `Waiting: ${plural(count, 'task')}`,
    readOnlyLine: 'Mode: read-only',
    runnerAwayLine:
      '⚠️ No task can start, because the part of Caraka that runs agents is down. On the computer, run `caraka ctl start agent-runner`.',
  },
  {
    states: {
      idle: 'siap',
      queued: 'mengantre',
      running: 'berjalan',
      awaiting: 'menunggu persetujuan',
      done: 'selesai',
      background: 'selesai, dengan proses latar',
      failed: 'gagal',
      cancelled: 'dibatalkan',
      parked: 'dijeda',
      closed: 'ditutup',
    },
    groups: {
      waiting: '**Menunggu Anda**',
      waitingForOthers: '**Menunggu orang lain**',
      unfinished: '**Belum selesai**',
      running: '**Sedang dikerjakan**',
      done: '**Baru selesai**',
    },
    elapsed: (ms, branch) => md`↳ mulai ${duration(ms, 'id')} lalu${raw(branch ? md`, di ${code(branch)}` : '')}`,
    step: (step) => md`↳ sekarang: ${code(shorten(step, MAX_STEP_CHARS))}`,
    asks: (summary) => `↳ meminta: ${summary}`,
    stopping: '↳ sudah diminta berhenti',
    elsewhere: 'di chat lain',
    more: (count) => `…dan ${count} lagi`,
    busyForOthers: (slugs) => md`Sedang dipakai chat lain: ${slugs.join(', ')}`,
    idle: (slugs) => md`💤 Menganggur: ${slugs.join(', ')}`,
    currentHeading: '**Pesan Anda masuk ke**',
    showButton: (name) => `Lihat kartu: ${name}`,
    closed: 'Kartu itu sudah tidak terbuka.',
    agentLine: (agent, model) => md`Agen: ${model ? `${agent} (${model})` : agent}`,
    busyElsewhere: 'Workspace sedang dipakai sesi lain.',
    waitingLine: (count) => `Mengantre: ${count} tugas`,
    readOnlyLine: 'Mode: hanya-baca',
    runnerAwayLine:
      '⚠️ Tugas tidak bisa dimulai, karena bagian Caraka yang menjalankan agen sedang mati. Di komputer, jalankan `caraka ctl start agent-runner`.',
  },
);
