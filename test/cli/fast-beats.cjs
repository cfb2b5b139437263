// Preloaded into the services, so that their repeating timers go eight times as fast.
const repeat = setInterval;

globalThis.setInterval = (act, ms, ...rest) => repeat(act, ms / 8, ...rest);
