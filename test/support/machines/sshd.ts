// A real sshd in front of a gateway's home. It listens only in a network namespace of its own.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../../shared/base/files.ts';
import type { TestHome } from '../home.ts';
import { findTool } from '../tools.ts';
import { until } from '../until.ts';
import { hold, ip, UNSHARE } from './namespaces.ts';

const USER = 'me';
const addressOf = (number: number) => `192.0.2.${number}`;
const GATEWAY = addressOf(1);
const PORT = 2222;

/** Returns the public key. */
function makeKey(path: string) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'test', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

export async function startSshd(home: TestHome) {
  const files = join(home.base, 'sshd');
  const authorizedKeys = join(home.user, '.ssh', 'authorized_keys');
  for (const folder of [files, join(home.user, '.ssh')]) mkdirSync(folder, { mode: 0o700 });
  const hostKey = makeKey(join(files, 'host_key'));
  writeFileSync(join(files, 'passwd'), `${USER}:*:1000:1000::${home.user}:/bin/sh\n`);
  // Forwarding and the like stay allowed, as they are by default, so that only a key's own line can forbid them.
  const settings = [
    `HostKey ${join(files, 'host_key')}`,
    `Port ${PORT}`,
    'PidFile none',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
    `SetEnv "PATH=${home.env.PATH}"`,
    'Subsystem sftp internal-sftp',
    // The default exchange takes a tenth of a second of CPU time for each connection.
    'KexAlgorithms curve25519-sha256',
  ];
  writeFileSync(join(files, 'sshd_config'), `${settings.join('\n')}\n`);

  const { pid, release } = await hold(UNSHARE, 'gateway.sh', [files, findTool('sshd') as string]);
  const log = () => readText(join(files, 'sshd.log')) ?? '';
  await until('sshd to listen', () => log().includes('Server listening on 0.0.0.0'), { explain: log });
  let addresses = 1;

  return {
    pid,
    /** What to give `ssh`. Only a user's own ssh config says where that is. */
    host: `${USER}@gateway`,
    port: PORT,
    authorizedKeys,
    log,
    /** Gives the user of another home what people have before they join: a login here, and this host's key. */
    admit({ user }: TestHome) {
      mkdirSync(join(user, '.ssh'), { mode: 0o700 });
      writeFileSync(join(user, '.ssh', 'config'), `Host gateway\nHostName ${GATEWAY}\nPort ${PORT}\n`, { mode: 0o600 });
      writeFileSync(join(user, '.ssh', 'known_hosts'), `[${GATEWAY}]:${PORT} ${hostKey}`);
      appendFileSync(authorizedKeys, makeKey(join(user, '.ssh', 'id_ed25519')), { mode: 0o600 });
    },
    /** Links the network namespace of a process to this one, and to no other. */
    connect(otherPid: number) {
      const number = ++addresses;
      const [device, address] = [`link${number}`, addressOf(number)];
      const setUp = (name: string, own: string, peer: string) => [
        `address add ${own} peer ${peer} dev ${name}`,
        `link set ${name} up`,
      ];
      ip(pid, `link add ${device} type veth peer name eth0 netns ${otherPid}`, ...setUp(device, GATEWAY, address));
      ip(otherPid, ...setUp('eth0', address, GATEWAY));
      return {
        /** Packets vanish, and neither end of a connection is told. */
        cut: () => ip(pid, `link set ${device} down`),
        restore: () => ip(pid, `link set ${device} up`),
      };
    },
    close: release,
  };
}
export type Sshd = Awaited<ReturnType<typeof startSshd>>;
