// A test that is about to be killed: it leaves a machine paused and cut off, in the middle of an ssh session.
import { makeHome } from '../../support/home.ts';
import { startNetwork } from '../../support/machines/network.ts';
import { until } from '../../support/until.ts';

const home = makeHome(process.argv[2]);
const network = await startNetwork({ home, env: home.env });
const machine = await network.addMachine('laptop');
await machine.launch(['ssh', network.sshd.host, 'echo connected; exec sleep 600']);
await until('the session', () => machine.logs().includes('connected'));
machine.cut();
await machine.pause();
console.log('paused');
