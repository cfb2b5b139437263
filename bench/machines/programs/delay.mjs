// `delay.mjs HOST PORT MS`: a ProxyCommand for ssh that holds every byte back for MS, each way.
import { connect } from 'node:net';

const [host, port, delayMs] = process.argv.slice(2);
const socket = connect({ host, port: Number(port), noDelay: true });

// Timers of one length fire in the order in which they were set.
const forward = (from, to) => from.on('data', (bytes) => setTimeout(() => to.write(bytes), Number(delayMs)));
forward(process.stdin, socket);
forward(socket, process.stdout);
process.stdin.on('end', () => process.exit());
socket.on('close', () => setTimeout(() => process.exit(), Number(delayMs)));
