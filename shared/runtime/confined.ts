// Which services are confined, and what they do differently there, where they cannot talk to pm2 or restore a deleted
// file.
import { statSync, watch, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../base/home.ts';
import { type ChannelManifest, serviceOf } from '../config/manifest.ts';
import { peerFolder } from '../secrets/peers.ts';
import { stateFolderOf } from './channel-state.ts';
import { logFile } from './log.ts';
import { sharedFolder } from './shared-files.ts';
import { type Status, statusFile } from './status.ts';

/** A service that strangers can reach, and so is confined: a channel, or the review page. `name` names its state folder. */
export interface Confinable
  extends Pick<ChannelManifest, 'name' | 'secrets' | 'secretsFolder' | 'homeFiles' | 'programs' | 'stateFiles'> {
  service: string;
}

export function findConfinable(channels: ChannelManifest[], service: string): Confinable | undefined {
  if (service === 'review') return { service, name: service, secrets: {} };
  const channel = channels.find((manifest) => serviceOf(manifest) === service);
  return channel && { ...channel, service };
}

const MOUNT_CHECK_MS = 5000;
/** Watching takes a few milliseconds to set up, which the start cannot spare. */
const WATCH_AFTER_MS = 300;

/** The system replaces these when the machine joins another network. */
export const NAME_SERVICE_FILES = ['/etc/resolv.conf', '/etc/hosts'];

/** Where the service sees its real status file, only to notice if that is deleted. */
export const launchRecordIn = (home: Home) => join(home.run, 'launch');

/** pm2 forwards this line to the `caraka` command, if that is running in the foreground. */
export function printStatus(status: Status) {
  try {
    writeSync(1, `${JSON.stringify(status)}\n`);
  } catch {
    // pm2 has died.
  }
}

function onPm2Gone(callback: () => void) {
  process.stdin.on('error', callback).on('end', callback).resume();
}

/**
 * A mount goes on showing a file or folder that has been deleted or replaced outside, and only a new start mounts its
 * successor. This calls `callback` when that has happened to one that the service needs.
 */
function onMountDeleted(home: Home, confined: Confinable, callback: () => void) {
  const { service } = confined;
  const files = [statusFile(home, service), launchRecordIn(home), logFile(home, service)];
  const folders = [sharedFolder(home), peerFolder(home, service), stateFolderOf(home, confined)];
  const isDeleted = (path: string) => !statSync(path, { throwIfNoEntry: false })?.nlink;
  const paths = [...files, ...folders, ...NAME_SERVICE_FILES.filter((path) => !isDeleted(path))];
  function check() {
    if (paths.some(isDeleted)) callback();
  }
  setInterval(check, MOUNT_CHECK_MS).unref();
  try {
    // Without its record, the service cannot be seen or stopped, so that deletion is noticed at once.
    watch(launchRecordIn(home), { persistent: false }, check).on('error', () => {});
  } catch {
    // The system has no file watchers left. The timer still notices.
  }
  check();
}

/** Calls `stop` once pm2 has died, or once the service needs a new start, which pm2 gives it after it has stopped. */
export function watchFromInside(home: Home, confined: Confinable, stop: () => void) {
  setTimeout(() => {
    onPm2Gone(stop);
    onMountDeleted(home, confined, stop);
  }, WATCH_AFTER_MS);
}
