// Which proxy a connection goes through, and how to connect through it.
import { type ClientRequest, OutgoingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { SetupError } from '../base/errors.ts';
import { ChannelError, SERVER_ERROR_FAILURE } from './failure.ts';

const LOOPBACK_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

const portOf = ({ port, protocol }: URL) => Number(port) || (/^(https|wss):/.test(protocol) ? 443 : 80);

function isListedInNoProxy(url: URL, noProxy: string) {
  const hostWithAndWithoutPort = [url.hostname, `${url.hostname}:${portOf(url)}`];
  return noProxy.split(/[\s,]+/).some((entry) => {
    const domain = entry.toLowerCase().replace(/^\*?\./, '');
    return (
      entry === '*' || (domain && hostWithAndWithoutPort.some((name) => name === domain || name.endsWith(`.${domain}`)))
    );
  });
}

/** The proxy for a URL: the configured one, or else HTTPS_PROXY unless the host is loopback or listed in NO_PROXY. */
export function proxyFor(target: string, configuredProxy: string | undefined, env = process.env) {
  if (configuredProxy) return configuredProxy;
  const url = new URL(target);
  const proxyFromEnv = (env.HTTPS_PROXY || env.https_proxy)?.trim();
  if (!proxyFromEnv || LOOPBACK_HOST.test(url.hostname) || isListedInNoProxy(url, env.NO_PROXY || env.no_proxy || ''))
    return;
  const proxy = proxyFromEnv.includes('://') ? proxyFromEnv : `http://${proxyFromEnv}`;
  if (!URL.canParse(proxy)) throw new SetupError('HTTPS_PROXY is not an address. Write it as http://host:port.');
  return proxy;
}

/**
 * Creates a `node:http` agent that connects through the proxy. Libraries that open a WebSocket need such an agent.
 */
export async function proxyAgent(proxy: string) {
  const agentOptions = { keepAlive: true };
  return proxy.startsWith('socks')
    ? new (await import('socks-proxy-agent')).SocksProxyAgent(proxy, agentOptions)
    : new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, agentOptions);
}

/** An HTTP proxy answered CONNECT with an error. */
export class ProxyRefusal extends ChannelError {
  constructor(readonly status: number) {
    super(SERVER_ERROR_FAILURE, `HTTP ${status}`);
  }
}

/** Opens a TCP connection to `target` through the proxy. */
export async function openTunnel(proxy: string, target: URL) {
  // A proxy agent's `connect` needs a request object only to emit events on, so a dummy request will do.
  const dummyRequest = new OutgoingMessage() as ClientRequest;
  let connectStatus = 200;
  dummyRequest.once('proxyConnect', ({ statusCode }) => {
    connectStatus = statusCode;
  });
  const host = target.hostname.replace(/^\[|\]$/g, '');
  const agent = await proxyAgent(proxy);
  const socket: Socket = await agent.connect(dummyRequest, { host, port: portOf(target), secureEndpoint: false });
  if (connectStatus !== 200) throw new ProxyRefusal(connectStatus);
  return socket;
}
