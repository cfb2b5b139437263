// Which proxy a connection goes through, and how to connect through it.
import { type ClientRequest, OutgoingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { SetupError } from '../base/errors.ts';
import { ChannelError, PLATFORM_FAULT } from './failure.ts';

const LOOPBACK_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

const portOf = ({ port, protocol }: URL) => Number(port) || (/^(https|wss):/.test(protocol) ? 443 : 80);

function isExempt(url: URL, noProxy: string) {
  const hostForms = [url.hostname, `${url.hostname}:${portOf(url)}`];
  return noProxy.split(/[\s,]+/).some((entry) => {
    const domain = entry.toLowerCase().replace(/^\*?\./, '');
    return entry === '*' || (domain && hostForms.some((name) => name === domain || name.endsWith(`.${domain}`)));
  });
}

/** The proxy for a URL: the configured one, or else HTTPS_PROXY unless the host is loopback or listed in NO_PROXY. */
export function proxyFor(target: string, configuredProxy: string | undefined, env = process.env) {
  if (configuredProxy) return configuredProxy;
  const url = new URL(target);
  const proxyFromEnv = (env.HTTPS_PROXY || env.https_proxy)?.trim();
  if (!proxyFromEnv || LOOPBACK_HOST.test(url.hostname) || isExempt(url, env.NO_PROXY || env.no_proxy || '')) return;
  const proxy = proxyFromEnv.includes('://') ? proxyFromEnv : `http://${proxyFromEnv}`;
  if (!URL.canParse(proxy)) throw new SetupError('HTTPS_PROXY is not an address. Write it as http://host:port.');
  return proxy;
}

/** A `node:http` agent that connects through the proxy, as `ws` and Baileys take it. */
export async function proxyAgent(proxy: string) {
  const options = { keepAlive: true };
  return proxy.startsWith('socks')
    ? new (await import('socks-proxy-agent')).SocksProxyAgent(proxy, options)
    : new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options);
}

/** An HTTP proxy answered CONNECT with an error. */
export class ProxyRefusal extends ChannelError {
  constructor(readonly status: number) {
    super(PLATFORM_FAULT, `HTTP ${status}`);
  }
}

/** Opens a TCP connection to `target` through the proxy. */
export async function openTunnel(proxy: string, target: URL) {
  // A proxy agent's `connect` needs a request object only to emit events on, so a dummy request will do.
  const request = new OutgoingMessage() as ClientRequest;
  let status = 200;
  request.once('proxyConnect', ({ statusCode }) => {
    status = statusCode;
  });
  const host = target.hostname.replace(/^\[|\]$/g, '');
  const agent = await proxyAgent(proxy);
  const socket: Socket = await agent.connect(request, { host, port: portOf(target), secureEndpoint: false });
  if (status !== 200) throw new ProxyRefusal(status);
  return socket;
}
