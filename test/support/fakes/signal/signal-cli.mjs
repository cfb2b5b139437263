// The fake signal-cli's process. It has the real one's streams, files and lifetime. All else is decided in the test,
// which it reaches on the port in its first argument. See ../signal.ts.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';

const [port, ...args] = process.argv.slice(2);
const server = connect({ port: Number(port), host: '127.0.0.1', noDelay: true });
const tell = (event) => server.write(`${JSON.stringify(event)}\n`);

function readIfThere(path) {
  try {
    return readFileSync(path, 'base64');
  } catch {
    return undefined;
  }
}

function attachmentsOf(line) {
  try {
    return Object.fromEntries(JSON.parse(line).params.attachments.map((path) => [path, readIfThere(path)]));
  } catch {
    return {};
  }
}

/** Java does not notice that nobody reads its output any more. */
function print(descriptor, line) {
  try {
    writeFileSync(descriptor, `${line}\n`);
  } catch {}
}

function readRequests() {
  createInterface({ input: process.stdin })
    .on('line', (line) => tell({ line, files: attachmentsOf(line) }))
    .on('close', () => tell({ inputClosed: true }));
}

const accounts = readIfThere(`${args[args.indexOf('--config') + 1]}/data/accounts.json`);
tell({ start: { args, pid: process.pid, env: process.env, accounts } });
server.on('error', () => {}).on('close', () => process.exit(3));
createInterface({ input: server }).on('line', (line) => {
  const { files = {}, remove, out, err, receipt, read, exit } = JSON.parse(line);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, content, { encoding: 'base64', mode: 0o600 });
  }
  if (out) print(1, out);
  if (remove) rmSync(remove, { force: true });
  if (err) print(2, err);
  if (receipt) tell({ written: true });
  if (read) readRequests();
  if (exit !== undefined) process.exit(exit);
});
