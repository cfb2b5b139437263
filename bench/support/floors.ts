// What no bridge could beat, measured on this machine.
import { spawnSync } from 'node:child_process';
import { closeSync, fsyncSync, openSync, writeSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../test/support/listen.ts';
import { median, repeat, timed } from './figure.ts';

/** The fakes hold back each call and each answer by half of this. */
export const ROUND_TRIP_MS = 40;
/** What a step may cost beyond its floor. */
export const STEP_MARGIN_MS = 10;
/** Tasks behind each step's median. With fewer, it would time only code that has not warmed up. */
export const STEP_SAMPLES = 21;

/** Bare HTTP requests on loopback that are held back as the fakes do it, once for each one-way trip. */
export async function trips(count: number, bytes = 0) {
  const server = createServer(async (incoming, response) => {
    await text(incoming);
    for (let left = count; left > 0; left--) await sleep(ROUND_TRIP_MS / 2);
    response.end();
  });
  const { url, close } = await listen(server);
  const body = Buffer.alloc(bytes);
  const post = () =>
    new Promise((done) => request(url, { method: 'POST' }, (answer) => answer.resume().on('end', done)).end(body));
  const value = median(await repeat(5, () => timed(post)));
  await close();
  return { value, what: ['loopback', 'one trip'][count] ?? `${count} trips` };
}

export const bareNode = async () => ({
  value: median(await repeat(9, () => timed(() => spawnSync(process.execPath, ['-e', '0'], { env: {} })))),
  what: '`node -e 0`',
});

/** A write that waits for the disk, as each of the gateway's commits does. */
export async function flushedWrite(folder: string) {
  const file = openSync(join(folder, 'flushed'), 'w');
  function writePage() {
    writeSync(file, Buffer.alloc(4096));
    fsyncSync(file);
  }
  const value = median(await repeat(STEP_SAMPLES, () => timed(writePage)));
  closeSync(file);
  return { value, what: 'a flushed write' };
}
