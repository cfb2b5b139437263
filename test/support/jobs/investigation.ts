import assert from 'node:assert/strict';
import { bash, type Job, packageJson, read, together, write } from './job.ts';

const SERVER = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const orders = JSON.parse(readFileSync('data/orders.json', 'utf8'));

const server = createServer((request, response) => {
  try {
    const order = orders.find(({ id }) => request.url === '/orders/' + id);
    if (!order) return response.writeHead(404).end();
    response.end(JSON.stringify({ id: order.id, city: order.address.city }));
  } catch (error) {
    console.error(error.message);
    response.writeHead(500).end();
  }
});
server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => console.log('listening on ' + server.address().port));
`;

const ORDERS = Array.from({ length: 30 }, (_, index) => {
  const id = index + 1;
  return id % 7 === 0 ? { id, delivery: 'pickup' } : { id, delivery: 'post', address: { city: 'Bandung' } };
});

const ACCESS_LOG = Array.from({ length: 200 }, (_, index) => {
  const { id, address } = ORDERS[(index * 11) % ORDERS.length];
  return `2026-03-0${1 + Math.floor(index / 50)}T10:00:00Z GET /orders/${id} ${address ? 200 : 500}\n`;
}).join('');

const CALL_SERVER = `LOG=$(mktemp)
PORT=0 node src/server.js > "$LOG" 2>&1 &
PID=$!
for i in $(seq 1 100); do grep -q listening "$LOG" && break; sleep 0.2; done
PORT=$(grep -oE '[0-9]+$' "$LOG")
for id in 6 7 99; do curl -s -o /dev/null -w "$id: %{http_code}\\n" "http://127.0.0.1:$PORT/orders/$id"; done
kill $PID
cat "$LOG"; rm -f "$LOG"`;

const PROBE = `import { spawn } from 'node:child_process';
import { once } from 'node:events';

const server = spawn('node', ['src/server.js'], { env: { ...process.env, PORT: '0' } });
const port = String(await once(server.stdout, 'data')).match(/\\d+/)[0];
const failing = [];
for (let id = 1; id <= 30; id++) if (!(await fetch('http://127.0.0.1:' + port + '/orders/' + id)).ok) failing.push(id);
console.log('failing: ' + failing);
server.kill();
`;

export const investigation: Job = {
  name: 'An investigation with a local server',
  request: 'Some order pages give a 500. Find out why and write it up in docs/incident.md. Do not fix it yet.',
  files: {
    'package.json': packageJson({ name: 'orders', scripts: { start: 'node src/server.js' } }),
    '.gitignore': 'logs/\n',
    'data/orders.json': JSON.stringify(ORDERS, null, 2),
    'src/server.js': SERVER,
  },
  untracked: { 'logs/access.log': ACCESS_LOG },
  steps: (root) => [
    together(
      bash('Look around', 'ls -R . | head -30'),
      bash('Sample the log', 'wc -l logs/*; tail -5 logs/access.log'),
    ),
    bash('Count the responses by status', `awk '{print $4}' logs/access.log | sort | uniq -c | sort -rn`, {
      prints: '500',
    }),
    bash('List the failing paths', `grep ' 500$' logs/access.log | cut -d' ' -f3 | sort -u`, { prints: '/orders/14' }),
    bash(
      'Count the failures by day',
      `python3 -c "
import collections
print(collections.Counter(line[:10] for line in open('logs/access.log') if line.split()[-1] == '500'))"`,
      { prints: '2026-03-04' },
    ),
    read(`${root}/src/server.js`),
    bash(
      'See when the handler last changed',
      'git log -3 --format="%h %an %s" -- src && git blame -L8,12 src/server.js',
    ),
    bash(
      'Compare the failing orders with the rest',
      `node -p "JSON.stringify(JSON.parse(fs.readFileSync('data/orders.json')).filter(o => !o.address))"`,
      { prints: 'pickup' },
    ),
    bash('See whether the server is already running', 'ps aux | grep "[s]erver.js" || echo "not running"'),
    bash('Start the server and call it', CALL_SERVER, { prints: '7: 500' }),
    write(`${root}/probe.mjs`, PROBE),
    bash('Request every order', 'time node probe.mjs', { prints: 'failing: 7,14,21,28' }),
    bash('Remove the probe', 'rm probe.mjs && mkdir -p docs'),
    write(
      `${root}/docs/incident.md`,
      '# Order pages give 500\n\nOrders 7, 14, 21 and 28 are for pickup and have no address, but the handler reads it.\n',
    ),
    bash('Check that nothing else changed', 'git status --short', { prints: '?? docs/' }),
  ],
  check(sh) {
    assert.match(sh('cat docs/incident.md'), /7, 14, 21 and 28/);
    assert.equal(sh('git status --short --untracked-files=all'), '?? docs/incident.md');
  },
};
