// Preloaded into pm2 and the services. On SIGURG it writes how much memory is still in use after a full collection.
const { renameSync, writeFileSync } = require('node:fs');

process.on('SIGURG', () => {
  const v8 = require('node:v8');
  v8.setFlagsFromString('--expose-gc');
  const collect = require('node:vm').runInNewContext('gc');
  // Buffers are counted as freed only one collection later.
  collect();
  collect();
  const spaces = v8.getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('code'));
  const bytes = spaces.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().external);
  const path = `${process.env.CARAKA_HOME}/../${process.pid}.heap`;
  writeFileSync(`${path}.new`, String(bytes));
  renameSync(`${path}.new`, path);
});
