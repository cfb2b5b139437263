// Simulated runners: real links that each announce one workspace, send heartbeats and run nothing. The parent sends the
// name of each machine that it has enrolled, and is told whenever the gateway has taken all their announcements.
import { context } from 'zeromq';
import { findHome } from '../../../shared/base/home.ts';
import { peerOfMachine } from '../../../shared/wire/frames.ts';
import { openLink } from '../../../shared/wire/link.ts';

// A link takes three sockets, and ZeroMQ allows 1,023 unless told otherwise.
context.maxSockets = 10_000;
const home = findHome(process.argv[2]);
const unannounced = new Set<string>();

function simulate(name: string) {
  async function announce() {
    const reply = await link.say({
      type: 'machine.announced',
      workspaces: [{ slug: name, path: `/home/me/${name}`, agent: 'scripted' }],
      agents: [{ id: 'scripted', name: 'scripted', isInstalled: true }],
      homeFolder: '/home/me',
      hasProjectRoots: false,
      runMinutes: 60,
    });
    if (reply.refused) throw new Error(`The gateway refused the announcement of ${name}.`);
    if (unannounced.delete(name) && !unannounced.size) process.send?.('announced');
  }
  const link = openLink<'runner'>({
    home,
    log: console,
    peer: peerOfMachine(name),
    onOrder: () => ({ type: 'done' }),
    onWelcome: announce,
    onDisconnect: () => unannounced.add(name),
  });
  unannounced.add(name);
}

process.on('message', simulate);
process.on('disconnect', () => process.exit());
process.send?.('ready');
