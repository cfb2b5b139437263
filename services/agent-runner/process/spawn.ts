// The one place where an agent's process starts.

import { delimiter } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';
import { knownSecrets } from '../../../shared/secrets/secrets.ts';
import { resolveInside } from '../assess/paths.ts';
import { secretsInEnvironment } from '../secrets/values.ts';
import type { Checkout } from '../workspaces/find.ts';
import { contain, type RunnerService } from './contain.ts';
import { agentEnvironment } from './environment.ts';
import { endTree } from './tree.ts';

const MAX_STDERR_CHARS = 4000;

// This script starts a watcher in the agent's process group, then execs the agent. The watcher blocks on a pipe that
// only the runner holds. When the runner dies, even by SIGKILL, the read returns and the watcher kills the group.
const WATCHER_SCRIPT = `( (trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-`;

export interface AgentProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves with the exit code or the signal's name. */
  exited: Promise<string>;
  /** The last complete lines that the process wrote to stderr. */
  stderrTail(): string;
  end(): Promise<void>;
}

export interface AgentSite {
  workspace: Checkout;
  nodeFolder?: string;
  /** Set for an agent that runs its own sandbox. `writable` lists the folders that its commands can change. */
  sandbox?: { setup?: { cacheFolder: string; writable: string[] } };
}

/**
 * Removes from a PATH value the entries that are inside `folders`. A sandboxed command could plant a program there,
 * which the agent would then run outside the sandbox.
 */
const withoutFolders = (path: string, folders: string[]) =>
  path
    .split(delimiter)
    .filter((entry) => folders.every((folder) => !resolveInside(folder, entry)))
    .join(delimiter);

/**
 * Starts an agent's process, contained if containment is on. `variables` are the preset's environment variables.
 */
export function spawnAgent(
  service: RunnerService,
  { workspace, nodeFolder, sandbox }: AgentSite,
  argv: string[],
  variables: Record<string, string>,
): AgentProcess {
  const env = agentEnvironment(variables, knownSecrets(service.home, service.channels));
  service.scrubber.learn(secretsInEnvironment(variables));
  if (nodeFolder) env.PATH = [nodeFolder, env.PATH].join(delimiter);
  if (sandbox?.setup) env.PATH = withoutFolders(env.PATH ?? '', sandbox.setup.writable);
  const command = contain(service, workspace, argv, sandbox?.setup?.cacheFolder);
  const child = execa('/bin/sh', ['-c', WATCHER_SCRIPT, 'agent', ...command], {
    cwd: workspace.path,
    env,
    extendEnv: false,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    buffer: false,
    reject: false,
  });
  const { stdin, stdout, stderr, pid } = child;
  // Pause stdout, or execa would discard the output that arrives before a reader is attached.
  stdout.pause();
  let stderrText = '';
  stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderrText += chunk;
    // Drop the partial first line, because the scrubber would not recognise half of a secret.
    if (stderrText.length > MAX_STDERR_CHARS) stderrText = stderrText.slice(-MAX_STDERR_CHARS).replace(/^.*\n?/, '');
  });
  let treeEnded: Promise<void> | undefined;
  return {
    stdin,
    stdout,
    exited: new Promise((resolve) => {
      // The end of stderr may still be in the pipe. Waiting for two turns of the event loop lets Node read it.
      child.once('exit', (code, signal) => setImmediate(() => setImmediate(resolve, String(signal ?? code))));
      // If spawning failed, there is no pid and no `exit` event. Resolve with the error code, such as ENOENT, instead.
      if (pid === undefined) void child.then(({ code }) => resolve(String(code)));
    }),
    stderrTail: () => stderrText.trim(),
    end() {
      treeEnded ??= pid === undefined ? Promise.resolve() : endTree(pid);
      return treeEnded;
    },
  };
}
