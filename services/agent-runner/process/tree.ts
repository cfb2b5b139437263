import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';

const EXIT_WAIT_MS = 1500;
const EXIT_POLL_MS = 50;

/** The parent's pid, or undefined if the process has ended. */
function parentOf(pid: number) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'latin1')
      .replace(/^.*\) /s, '')
      .split(' ');
    return state === 'Z' ? undefined : Number(parent);
  } catch {
    return undefined;
  }
}

/** The parent of every live process, by its pid. */
function readParentPids() {
  if (existsSync('/proc/self/stat')) {
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    return new Map(pids.map((pid) => [pid, parentOf(pid)] as const).filter(([, parent]) => parent !== undefined));
  }
  const { stdout = '' } = execaSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { reject: false });
  return new Map([...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]));
}

/** The `roots` that are still alive, and all their descendants. */
function processTreeOf(roots: Iterable<number>) {
  const parentByPid = readParentPids();
  const treePids = new Set([...roots].filter((pid) => parentByPid.has(pid)));
  for (const memberPid of treePids)
    for (const [pid, parent] of parentByPid) if (parent === memberPid) treePids.add(pid);
  return treePids;
}

function sendSignal(pids: Iterable<number>, signalName: NodeJS.Signals) {
  for (const pid of pids) {
    try {
      process.kill(pid, signalName);
    } catch {
      // The process has already ended.
    }
  }
}

/**
 * Ends a process group and all descendants of its leader. Ending the group is not enough, because agents often run
 * commands in groups of their own.
 */
export async function endTree(leaderPid: number) {
  let treePids = processTreeOf([leaderPid]);
  // Wait after SIGKILL too, because the next agent must not start while these processes live.
  for (const signalName of ['SIGTERM', 'SIGKILL'] as const) {
    sendSignal([-leaderPid, ...treePids], signalName);
    const deadline = performance.now() + EXIT_WAIT_MS;
    while (treePids.size && performance.now() < deadline) {
      await sleep(EXIT_POLL_MS);
      treePids = processTreeOf(treePids);
    }
  }
}
