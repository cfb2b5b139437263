import { plural } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import { md } from '../../../../shared/markdown/write.ts';

export const statusTexts = catalogue(
  {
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
  },
  {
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
  },
);
