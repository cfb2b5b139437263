// Where everything lives under CARAKA_HOME. `caraka uninstall` removes only these paths and each channel's `homeFiles`.
import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';

/** The checkout or installed package. This code runs from its dist/ folder, or from shared/base/ in a test. */
export const packageRoot = () => resolve(__dirname, basename(__dirname) === 'dist' ? '..' : '../..');

export const expandTilde = (path: string) => path.replace(/^~(?=$|[/\\])/, homedir);

export function findHome(given = process.env.CARAKA_HOME) {
  const root = resolve(expandTilde(given || '~/.caraka'));
  const run = join(root, 'run');
  const socketFile = join(run, 'gateway.sock');
  return {
    root,
    run,
    config: join(root, 'config.yaml'),
    /** Where a restore leaves the backup's config, if another is in use. */
    configFromBackup: join(root, 'config.from-backup.yaml'),
    database: join(root, 'state.db'),
    /** Keeps a second gateway from the database. It is not in run/, which people delete. */
    lock: join(root, 'gateway.lock'),
    presets: join(root, 'presets'),
    secrets: join(root, 'secrets'),
    logs: join(root, 'logs'),
    /** Files on their way between a chat and an agent. */
    spool: join(root, 'spool'),
    /** Attachments, where an agent can read them. */
    inbox: join(root, 'inbox'),
    /** Adapters that Caraka installed. */
    agents: join(root, 'agents'),
    /** A git worktree for each open fork. */
    forks: join(root, 'forks'),
    socketFile,
    socket: `ipc://${socketFile}`,
  };
}
export type Home = ReturnType<typeof findHome>;

export function prepareHome(home: Home) {
  for (const folder of [home.run, home.secrets, home.logs, home.spool]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A folder that was made by hand or restored from a copy is usually readable by other users.
    chmodSync(folder, 0o700);
  }
}
