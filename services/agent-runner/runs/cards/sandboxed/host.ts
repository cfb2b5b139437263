// Rates a confined command's request to reach a host.
import { BlockList, isIP, isIPv6 } from 'node:net';
import { domainToASCII } from 'node:url';
import { lines } from '../../../../../shared/markdown/write.ts';
import { LOCAL_HOST_NAME, METADATA_HOST } from '../../../assess/hosts.ts';
import type { Rating } from './rating.ts';
import type { BoundaryTexts } from './texts.ts';

const MAX_HOST_LENGTH = 253;
const HOST_NAME = /^[\w-]{1,63}(?:\.[\w-]{1,63})*$/;
const LOCAL_NETWORKS =
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10';

const ipFamilyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

/**
 * Normalises a host to the form used to connect: a lower-case ASCII name or a standard IP address. Returns undefined if
 * the host is not valid.
 */
export function normalizeHost(host: string) {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  if (isIPv6(address)) return domainToASCII(`[${address}]`).slice(1, -1) || undefined;
  // Reject other characters first. `domainToASCII` would drop or decode some, and so return a different host.
  if (!/^[\p{L}\p{M}\p{N}._-]+$/u.test(host)) return undefined;
  const name = domainToASCII(host).replace(/\.$/, '');
  return name.length <= MAX_HOST_LENGTH && HOST_NAME.test(name) ? name : undefined;
}

function isLocal(host: string) {
  if (!isIP(host)) return LOCAL_HOST_NAME.test(host);
  const networks = new BlockList();
  for (const network of LOCAL_NETWORKS.split(' ')) {
    const [address = '', prefixLength] = network.split('/');
    networks.addSubnet(address, Number(prefixLength), ipFamilyOf(address));
  }
  return networks.check(host, ipFamilyOf(host));
}

export function rateHost(requestedHost: string, texts: BoundaryTexts): Rating {
  const host = normalizeHost(requestedHost);
  if (!host) return { risk: 'dangerous', reason: texts.invalidHost };
  if (METADATA_HOST.test(host)) return { risk: 'dangerous', reason: texts.metadataHost(host) };
  const hasPunycode = /(?:^|\.)xn--/.test(host);
  return {
    risk: 'unknown',
    reason: lines(texts.newHost(host), hasPunycode && texts.lookAlikeHost, isLocal(host) && texts.localHost),
    // Even a local host may get a lasting grant, because a team's own package registry often has a local name.
    scopes: [{ kind: 'host', value: host, mayLast: true }],
  };
}
