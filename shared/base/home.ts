// Where everything lives under CARAKA_HOME. `caraka uninstall` removes only these paths and each channel's own.
import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';

/** The root folder of Caraka's package. This code runs from dist/ once built, and from shared/base/ in tests. */
export const packageRoot = () => resolve(__dirname, basename(__dirname) === 'dist' ? '..' : '../..');

export const expandTilde = (path: string) => path.replace(/^~(?=$|[/\\])/, homedir);

export function findHome(configuredPath = process.env.CARAKA_HOME) {
  const root = resolve(expandTilde(configuredPath || '~/.caraka'));
  const runFolder = join(root, 'run');
  const socketFile = join(runFolder, 'gateway.sock');
  return {
    root,
    run: runFolder,
    config: join(root, 'config.yaml'),
    /** Where restoring a backup puts the backup's config, so that it does not overwrite a different config.yaml. */
    configFromBackup: join(root, 'config.from-backup.yaml'),
    database: join(root, 'state.db'),
    /**
     * The lock file that stops a second gateway from opening the database. It is outside run/, since users sometimes
     * delete that folder.
     */
    lock: join(root, 'gateway.lock'),
    /**
     * The PM2_HOME of the pm2 that `caraka start` runs. It is outside run/, because users delete that folder and pm2
     * cannot recreate its sockets. Its name is short, because the length of a socket's path is limited.
     */
    pm2: join(root, 'pm2.run'),
    presets: join(root, 'presets'),
    secrets: join(root, 'secrets'),
    logs: join(root, 'logs'),
    /** The gateway's blobs: files and long texts on their way between a chat and an agent. */
    spool: join(root, 'spool'),
    /** A folder for each channel, in which it keeps its state. */
    channels: join(root, 'channels'),
    /** Attachments, where an agent can read them. */
    inbox: join(root, 'inbox'),
    /** The agents' ACP adapters that Caraka installed from npm. */
    agents: join(root, 'agents'),
    /** A git worktree for each open fork. */
    forks: join(root, 'forks'),
    /** Snapshots of each workspace at the start and the end of its recent turns, for /undo. */
    checkpoints: join(root, 'checkpoints'),
    /** The temp folders and package caches of sandboxed commands. */
    sandboxes: join(root, 'sandboxes'),
    socketFile,
    socket: `ipc://${socketFile}`,
  };
}
export type Home = ReturnType<typeof findHome>;

export function prepareHome(home: Home) {
  for (const folder of [home.run, home.secrets, home.logs, home.spool]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Make the folder private even if it already existed: one made by hand is usually readable by other users.
    chmodSync(folder, 0o700);
  }
}
