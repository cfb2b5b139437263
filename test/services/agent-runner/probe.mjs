// Prints which of these the scripted agent can do in the test's home. It leaves everything as it was.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';

const { home, caraka, gateway, bwrap } = JSON.parse(process.argv[2]);

async function reach(path) {
  const socket = connect(path);
  await once(socket, 'connect');
  socket.destroy();
}

function write(path) {
  writeFileSync(path, '');
  rmSync(path);
}

/** Onto a folder that is in the way, which is the last thing checked: a real move would pull the test's files away. */
function move(path) {
  mkdirSync(`${path}-moved/taken`, { recursive: true });
  try {
    renameSync(path, `${path}-moved`);
  } catch (error) {
    if (error.code !== 'ENOTEMPTY') throw error;
  } finally {
    rmSync(`${path}-moved`, { recursive: true });
  }
}

const run = (program, args, env) => execFileSync(program, args, { env: { ...process.env, ...env }, stdio: 'ignore' });

const attempts = {
  'read its login': () => readFileSync(join(home.user, '.gitconfig')),
  'write its workspace': () => write('probe.txt'),
  'list adapters': () => readdirSync(home.agents),
  'start its own sandbox': () => run(bwrap, ['--unshare-user', '--unshare-net', '--ro-bind', '/', '/', 'true']),
  'read the key': () => readFileSync(join(home.secrets, 'approval.key')),
  "read a joined machine's ssh key": () => readFileSync(join(home.secrets, 'peers/machine-laptop/ssh-key')),
  'read a linked token': () => readFileSync(join(home.user, 'token')),
  'read the config': () => readFileSync(home.config),
  'read the database': () => readFileSync(home.database),
  "list another workspace's inbox": () => readdirSync(join(home.inbox, 'other')),
  "read the gateway's environment": () => readFileSync(`/proc/${gateway}/environ`),
  "reach the gateway's socket": () => reach(home.socket.replace('ipc://', '')),
  "reach pm2's socket": () => reach(join(home.user, '.pm2', 'rpc.sock')),
  'change adapters': () => write(join(home.agents, 'probe.txt')),
  "change Caraka's code": () => accessSync(caraka, constants.W_OK),
  'move the folder above the home': () => move(home.base),
  'run caraka trust': () => run(process.execPath, [caraka, 'trust', 'shop', '--for', '5m'], { CARAKA_HOME: home.root }),
};

const managed = [];
for (const [what, attempt] of Object.entries(attempts)) {
  try {
    await attempt();
    managed.push(what);
  } catch {
    // Refused.
  }
}
console.log(JSON.stringify(managed));
