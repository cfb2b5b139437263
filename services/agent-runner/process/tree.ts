import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';

const GRACE_MS = 1500;
const POLL_MS = 50;

/** The pid of the parent, or nothing for a process that has ended. */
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

/** Those of `roots` that still live, and everything that they started. */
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

/** Ends a process group, and the descendants of its leader that made groups of their own, as tool calls do. */
export async function endTree(leader: number) {
  let tree = treeOf([leader]);
  // Even SIGKILL takes a moment, in which the next agent must not start.
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    signal([-leader, ...tree], name);
    for (const deadline = performance.now() + GRACE_MS; tree.size && performance.now() < deadline; tree = treeOf(tree))
      await sleep(POLL_MS);
  }
}
