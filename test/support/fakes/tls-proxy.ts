// A reverse proxy that ends TLS on loopback, as the user's own proxy or `tailscale serve` does.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { listen } from '../listen.ts';

const CERTIFICATE_REQUEST =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1 -keyout -';

/** `route` gives the address to which a path is forwarded. A process that is started with `env` trusts the proxy. */
export async function startTlsProxy(folder: string, route: (path: string) => string | undefined) {
  const pem = execFileSync('openssl', CERTIFICATE_REQUEST.split(' '), { stdio: 'pipe' });
  const authority = join(folder, 'proxy.pem');
  writeFileSync(authority, pem);
  const server = createServer({ key: pem, cert: pem }, (request, response) => {
    const target = route(request.url);
    if (!target) return response.writeHead(404).end();
    const { method, headers } = request;
    const forwarded = forward(target, { method, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(
      forwarded.on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end())),
    );
  });
  const { url, close } = await listen(server);
  return { url: url.replace('http', 'https'), env: { NODE_EXTRA_CA_CERTS: authority }, close };
}
