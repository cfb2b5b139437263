// @discordjs/ws has no option for a proxy, so the build hands it this in place of the `ws` package.
import type { Agent } from 'node:http';
import { type ClientOptions, WebSocket as Direct } from 'ws';

/** A dead connection never answers a close, and would otherwise hold up the next for 30 seconds. */
const CLOSE_MS = 1000;

let agent: Agent | undefined;

export function connectThrough(proxy: Agent | undefined) {
  agent = proxy;
}

/** @public */
export class WebSocket extends Direct {
  constructor(url: string, protocols: string[], options: ClientOptions) {
    super(url, protocols, { ...options, agent, perMessageDeflate: false, closeTimeout: CLOSE_MS } as ClientOptions);
    // The library takes its own listener off a socket that may still fail.
    this.on('error', () => {});
  }
}
