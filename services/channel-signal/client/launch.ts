// Starts signal-cli, and tells from its last words why it ended.
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { closeSync, openSync, readSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { killGroup } from '../../../shared/base/process.ts';
import { findProgram } from '../../../shared/presets/presets.ts';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';
import { openForWriting } from './output.ts';

export interface Installation {
  /** A path, or a name to find on PATH. */
  program: string;
  javaHome?: string;
  /** The data folder. */
  folder: string;
  proxy?: string;
}

/** What signal-cli writes to its standard error when it ends for a reason that only the user can remove. */
const LAST_WORDS = {
  unlinked: /is not registered|Authorization failed|AuthorizationFailed/,
  outdated: /DeprecatedVersion|StatusCode: 499|\[499\]/,
  java: /UnsupportedClassVersionError|JAVA_HOME is (not set|set to an invalid)|Could not create the Java Virtual/,
};
const WAITS_FOR_LOCK = /in use by another instance/;
/** A shell's exit codes for a program that is missing or cannot be run. */
const CANNOT_RUN_CODES = [126, 127];
const DEFAULT_PROXY_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };
const SOCKS_PORT = '1080';

/** signal-cli has ended. `missing` and `unrunnable` mean that it never started, and `other` may pass by itself. */
export class SignalCliEnded extends Error {
  constructor(
    readonly reason: keyof typeof LAST_WORDS | 'missing' | 'unrunnable' | 'other',
    message: string,
  ) {
    super(message);
  }
}

/** Java ignores HTTPS_PROXY, and takes its proxy from these properties. */
function proxyProperties(proxy?: string) {
  if (!proxy) return [];
  const { protocol, hostname, port } = new URL(proxy);
  const prefixes = protocol.startsWith('socks') ? ['socksProxy'] : ['http.proxy', 'https.proxy'];
  const proxyPort = port || (DEFAULT_PROXY_PORTS[protocol] ?? SOCKS_PORT);
  return prefixes.flatMap((prefix) => [`-D${prefix}Host=${hostname}`, `-D${prefix}Port=${proxyPort}`]);
}

/** The Java build starts from a script. The native build takes Java's properties as its own arguments. */
function isScript(path: string) {
  const [descriptor, start] = [openSync(path, 'r'), Buffer.alloc(2)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return `${start}` === '#!';
}

function argumentsFor(folder: string, number?: string) {
  const accountArguments = number ? ['--account', number] : [];
  return [
    ...['--config', folder, ...accountArguments, '--trust-new-identities', 'on-first-use'],
    ...['jsonRpc', '--ignore-stories', '--receive-mode', number ? 'on-start' : 'manual'],
  ];
}

/** Starts signal-cli on the account with this number. With no number it can link one, and receives nothing. */
export function launch(
  { program, javaHome, folder, proxy }: Installation,
  { number, outputFile, onLocked }: { number?: string; outputFile: string; onLocked?(): void },
) {
  const path = findProgram(program);
  if (!path) throw new SignalCliEnded('missing', program);
  const properties = proxyProperties(proxy);
  const args = [...(proxy && !isScript(path) ? properties : []), ...argumentsFor(folder, number)];
  const env = {
    ...withoutCarakaVariables(process.env),
    // In another locale, Java cannot open a file whose name is not ASCII.
    LC_ALL: 'C.UTF-8',
    ...(javaHome && { JAVA_HOME: javaHome }),
    ...(proxy && { JAVA_OPTS: properties.join(' ') }),
  };
  const output = openForWriting(outputFile);
  // In a process group of its own, signal-cli gets no Ctrl-C, and so can still send the channel's last messages.
  const child = spawn(path, args, { cwd: folder, env, detached: true, stdio: ['pipe', output, 'pipe'] });
  closeSync(output);
  const { stdin, stderr, pid } = child as ChildProcessByStdio<Writable, null, Readable>;
  stdin.on('error', () => {});

  let lastWords = '';
  let namedEnding: SignalCliEnded | undefined;
  createInterface({ input: stderr }).on('line', (line) => {
    if (WAITS_FOR_LOCK.test(line)) onLocked?.();
    // The lines of a stack trace are indented.
    if (!/^\S/.test(line)) return;
    lastWords = line;
    const reason = (['unlinked', 'outdated', 'java'] as const).find((name) => LAST_WORDS[name].test(line));
    // A warning that someone else "is not registered" says nothing about this account.
    if (reason && !/^(INFO|WARN)/.test(line)) namedEnding = new SignalCliEnded(reason, line);
  });

  const kill = () => {
    if (pid && child.exitCode === null && child.signalCode === null) killGroup(pid);
  };
  const ended = new Promise<SignalCliEnded>((resolve) => {
    child.on('error', ({ message }) => resolve(new SignalCliEnded('unrunnable', message)));
    // If a wrapper script was killed, Java itself is still there.
    child.on('exit', () => pid && killGroup(pid));
    child.on('close', (code, signal) => {
      const reason = CANNOT_RUN_CODES.includes(code ?? 0) ? 'unrunnable' : 'other';
      const message = signal ?? (lastWords || `exit ${code}`);
      resolve((code && namedEnding) || new SignalCliEnded(reason, message));
    });
  });
  return { pid, stdin, ended, kill };
}
