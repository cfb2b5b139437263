// Which proxy a connection goes through.
import type { Agent } from 'node:http';
import { SetupError } from '../base/errors.ts';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

function isExempt({ hostname, port, protocol }: URL, noProxy: string) {
  const names = [hostname, `${hostname}:${port || (/^(https|wss):/.test(protocol) ? 443 : 80)}`];
  return noProxy.split(/[\s,]+/).some((entry) => {
    const domain = entry.toLowerCase().replace(/^\*?\./, '');
    return entry === '*' || (domain && names.some((name) => name === domain || name.endsWith(`.${domain}`)));
  });
}

/** The `configured` proxy, else HTTPS_PROXY, which catches neither loopback nor what NO_PROXY lists. */
export function proxyFor(target: string, configured: string | undefined, env = process.env) {
  if (configured) return configured;
  const url = new URL(target);
  const variable = (env.HTTPS_PROXY || env.https_proxy)?.trim();
  if (!variable || LOOPBACK.test(url.hostname) || isExempt(url, env.NO_PROXY || env.no_proxy || '')) return;
  const proxy = variable.includes('://') ? variable : `http://${variable}`;
  if (!URL.canParse(proxy)) throw new SetupError('HTTPS_PROXY is not an address. Write it as http://host:port.');
  return proxy;
}

/** An agent for `node:http`, node-fetch or `ws` that goes through the proxy and keeps its connections open. */
export async function proxyAgent(proxy: string): Promise<Agent> {
  const options = { keepAlive: true };
  return proxy.startsWith('socks')
    ? new (await import('socks-proxy-agent')).SocksProxyAgent(proxy, options)
    : new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options);
}
