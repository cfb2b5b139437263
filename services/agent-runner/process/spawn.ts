// The one place where an agent's process starts.

import { delimiter } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';
import { knownSecrets } from '../../../shared/secrets/secrets.ts';
import { secretsInEnvironment } from '../secrets/values.ts';
import type { Checkout } from '../workspaces/find.ts';
import { contain, type RunnerService } from './contain.ts';
import { agentEnvironment } from './environment.ts';
import { endTree } from './tree.ts';

const STDERR_CHARS = 4000;

// Leaves a watcher in the agent's process group, then becomes the agent. The watcher reads a pipe that only the
// runner holds, so it wakes when the runner dies in any way at all, and ends the group.
const TETHER = `( (trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-`;

export interface AgentProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves with the exit code or the signal's name. */
  exited: Promise<string>;
  /** The last whole lines of its standard error. */
  lastWords(): string;
  end(): Promise<void>;
}

/** `variables` are the preset's. */
export function spawnAgent(
  service: RunnerService,
  { workspace, nodeFolder }: { workspace: Checkout; nodeFolder?: string },
  argv: string[],
  variables: Record<string, string>,
): AgentProcess {
  const env = agentEnvironment(variables, knownSecrets(service.home, service.channels));
  service.scrubber.learn(secretsInEnvironment(variables));
  if (nodeFolder) env.PATH = [nodeFolder, env.PATH].join(delimiter);
  const child = execa('/bin/sh', ['-c', TETHER, 'agent', ...contain(service, workspace, argv)], {
    cwd: workspace.path,
    env,
    extendEnv: false,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    buffer: false,
    reject: false,
  });
  const { stdin, stdout, stderr, pid } = child;
  // Otherwise execa drains an output that nobody reads yet.
  stdout.pause();
  let errors = '';
  stderr.setEncoding('utf8').on('data', (chunk: string) => {
    errors += chunk;
    // Half a line could hold half a secret, which the scrubber would not know.
    if (errors.length > STDERR_CHARS) errors = errors.slice(-STDERR_CHARS).replace(/^.*\n?/, '');
  });
  let ending: Promise<void> | undefined;
  return {
    stdin,
    stdout,
    exited: new Promise((resolve) => {
      // Its last words may still be in the pipe. Between two turns of the event loop, the pipe is read.
      child.once('exit', (code, signal) => setImmediate(() => setImmediate(resolve, String(signal ?? code))));
      void child.then(({ code }) => pid === undefined && resolve(String(code)));
    }),
    lastWords: () => errors.trim(),
    end() {
      ending ??= pid === undefined ? Promise.resolve() : endTree(pid);
      return ending;
    },
  };
}
