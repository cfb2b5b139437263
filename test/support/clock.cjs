// Preloaded into a service. Its wall clock is off by the milliseconds in the file that TEST_CLOCK names, and with
// TEST_BEATS its repeating timers go that many times as fast. Under pm2 these variables arrive only after the start.
const { readFileSync } = require('node:fs');

const { env } = process;
const [now, repeat] = [Date.now, setInterval];

Date.now = () => now() + (env.TEST_CLOCK ? Number(readFileSync(env.TEST_CLOCK, 'utf8')) : 0);
globalThis.setInterval = (act, ms, ...rest) => repeat(act, ms / Number(env.TEST_BEATS ?? 1), ...rest);
