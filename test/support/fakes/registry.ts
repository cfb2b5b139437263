// An npm registry on loopback that has one package.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Not 127.0.0.1, which inside a sandbox is the sandbox's own loopback. Only Linux has this address by default. */
const HOST = '127.0.0.2';

interface Package {
  name: string;
  version: string;
  files: Record<string, string>;
}

function pack({ name, version, files }: Package) {
  const folder = mkdtempSync(join(tmpdir(), 'ck-package-'));
  mkdirSync(join(folder, 'package'));
  const contents = { ...files, 'package.json': JSON.stringify({ name, version, type: 'module', main: 'index.js' }) };
  for (const [file, text] of Object.entries(contents)) writeFileSync(join(folder, 'package', file), text);
  const tarball = execFileSync('tar', ['-czf', '-', 'package'], { cwd: folder });
  rmSync(folder, { recursive: true });
  return tarball;
}

export async function startRegistry(published: Package) {
  const { name, version } = published;
  const tarball = pack(published);
  const tarballPath = `/${name}/-/${name}-${version}.tgz`;
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;

  const server = createServer((request, response) => {
    if (request.url === tarballPath) return response.end(tarball);
    if (request.url !== `/${name}`) return response.writeHead(404).end('{}');
    const versions = { [version]: { name, version, dist: { tarball: url + tarballPath, integrity } } };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
  });
  await once(server.listen(0, HOST), 'listening');
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}`;

  return {
    host: HOST,
    /** Points npm at this registry, and at nothing else. */
    env: { npm_config_registry: url, npm_config_audit: 'false', npm_config_update_notifier: 'false' },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
