// Preloaded into every thread of `caraka start` and the services. On SIGURG a process writes how much memory is still in
// use after a full collection. pm2 runs in a worker thread, which has its own heap and gets no signals.
const { renameSync, writeFileSync } = require('node:fs');
const { BroadcastChannel, isMainThread } = require('node:worker_threads');

const isConfined = Boolean(process.env.CARAKA_CONFINED);

function liveBytes() {
  const v8 = require('node:v8');
  v8.setFlagsFromString('--expose-gc');
  const collect = require('node:vm').runInNewContext('gc');
  // Buffers are counted as freed only one collection later.
  collect();
  collect();
  const spaces = v8.getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('code'));
  return spaces.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().external);
}

function write(bytes) {
  const path = isConfined ? '/tmp/heap' : `${process.env.CARAKA_HOME}/../${process.pid}.heap`;
  writeFileSync(`${path}.new`, String(bytes));
  renameSync(`${path}.new`, path);
}

const threads = new BroadcastChannel('soak');
if (isMainThread) {
  let workers = 0;
  process.on('worker', (worker) => {
    workers++;
    worker.once('exit', () => workers--);
  });
  process.on('SIGURG', () => {
    const sizes = [];
    function add(bytes) {
      sizes.push(bytes);
      if (sizes.length > workers) write(sizes.reduce((sum, size) => sum + size));
    }
    threads.onmessage = ({ data }) => add(data);
    threads.postMessage('measure');
    add(liveBytes());
  });
} else {
  threads.onmessage = ({ data }) => {
    if (data === 'measure') threads.postMessage(liveBytes());
  };
}
threads.unref();
