// `echo.mjs HOST`: prints the times of round trips to a `cat` behind ssh, as JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

const SAMPLES = 9;
const ssh = spawn('ssh', [process.argv[2], 'cat'], { stdio: ['pipe', 'pipe', 'inherit'] });

async function roundTrip() {
  // A step finds the link at rest too.
  await sleep(20);
  const start = performance.now();
  ssh.stdin.write('.');
  await once(ssh.stdout, 'data');
  return performance.now() - start;
}

await roundTrip();
const times = [];
while (times.length < SAMPLES) times.push(await roundTrip());
console.log(JSON.stringify(times));
ssh.stdin.end();
