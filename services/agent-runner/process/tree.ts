import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';

const GRACE_MS = 1500;
const POLL_MS = 50;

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
function listProcesses() {
  if (existsSync('/proc/self/stat')) {
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    return new Map(pids.map((pid) => [pid, parentOf(pid)] as const).filter(([, parent]) => parent !== undefined));
  }
  const { stdout = '' } = execaSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { reject: false });
  return new Map([...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]));
}

/** The `roots` that are still alive, and all their descendants. */
function treeOf(roots: Iterable<number>) {
  const parents = listProcesses();
  const tree = new Set([...roots].filter((pid) => parents.has(pid)));
  for (const member of tree) for (const [pid, parent] of parents) if (parent === member) tree.add(pid);
  return tree;
}

function signal(pids: Iterable<number>, name: NodeJS.Signals) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It has already ended.
    }
  }
}

/**
 * Ends a process group, and also the leader's descendants that are in other groups, as an agent's commands often are.
 */
export async function endTree(leader: number) {
  let tree = treeOf([leader]);
  // Wait after SIGKILL too, because the next agent must not start while these processes live.
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    signal([-leader, ...tree], name);
    const deadline = performance.now() + GRACE_MS;
    while (tree.size && performance.now() < deadline) {
      await sleep(POLL_MS);
      tree = treeOf(tree);
    }
  }
}
