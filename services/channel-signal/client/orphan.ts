// signal-cli locks its account, and ends when its input closes. One that hangs would outlive a killed Caraka and keep
// the next one waiting for ever, so each start is recorded.
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../../shared/base/files.ts';
import {
  currentProcessStamp,
  isAlive,
  killGroup,
  type ProcessStamp,
  stampOfNewProcess,
} from '../../../shared/base/process.ts';
import { wait } from '../../../shared/channel-kit/wait.ts';

/** How long an orphan may take to finish its sends and end by itself. */
const GRACE_MS = 3000;
const POLL_MS = 20;

const recordFile = (folder: string) => join(folder, 'process.json');
const readRecord = (folder: string) => readJsonFile<{ parent: ProcessStamp; child: ProcessStamp }>(recordFile(folder));

/** Resolves once the signal-cli of a parent that has died is gone too. */
export async function endOrphan(folder: string) {
  const record = readRecord(folder);
  if (!record || isAlive(record.parent)) return;
  for (let waitedMs = 0; waitedMs < GRACE_MS && isAlive(record.child); waitedMs += POLL_MS) await wait(POLL_MS);
  if (isAlive(record.child)) killGroup(record.child.pid);
}

/** Leaves the record alone while its signal-cli runs, since that is the one with the lock. */
export function recordStart(folder: string, pid: number) {
  const earlier = readRecord(folder);
  if (earlier && isAlive(earlier.parent) && isAlive(earlier.child)) return;
  const record = { parent: currentProcessStamp(), child: stampOfNewProcess(pid) };
  writeAtomically(recordFile(folder), JSON.stringify(record), { flush: false });
}
