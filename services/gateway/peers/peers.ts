// What the gateway remembers of its peers, so that it can write to one that is away.
import type { Capabilities } from '../../../shared/wire/channel.ts';
import type { Gateway } from '../gateway.ts';

export const RUNNER = 'agent-runner';

const peerNamed = (gw: Gateway, name: string) =>
  gw.db.get<{ boot: string; capabilities: string | null }>`SELECT * FROM peers WHERE name = ${name}`;

export const bootOf = (gw: Gateway, peer: string) => peerNamed(gw, peer)?.boot;

export const capabilitiesOf = (gw: Gateway, channel: string): Partial<Capabilities> =>
  JSON.parse(peerNamed(gw, channel)?.capabilities ?? '{}');

export function rememberPeer(gw: Gateway, name: string, boot: string, capabilities?: Capabilities) {
  gw.db.run`INSERT OR REPLACE INTO peers VALUES (${name}, ${boot}, ${JSON.stringify(capabilities)})`;
}

/** A stopping runner is still heard and still told, but is given no more runs. */
export function rememberGoodbye(gw: Gateway, peer: string) {
  gw.db.run`INSERT OR REPLACE INTO settings VALUES (${`goodbye ${peer}`}, ${bootOf(gw, peer) ?? ''})`;
}

export const runnerTakesRuns = (gw: Gateway) =>
  gw.socket.present.has(RUNNER) &&
  !gw.db.get`SELECT 1 FROM settings WHERE name = ${`goodbye ${RUNNER}`} AND value = ${bootOf(gw, RUNNER)}`;
