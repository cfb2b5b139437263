// Preloaded into every service, as a dependency of a channel would be loaded. On SIGUSR2 the Telegram channel tries what
// the test has listed in its state folder, and writes each outcome there: `ok`, or the code of the error.
const fs = require('node:fs');
const { connect } = require('node:net');
const { once } = require('node:events');
const { join } = require('node:path');

const OWN_ENVIRON = '/proc/self/environ';

const ATTEMPTS = {
  read: (path) => fs.readFileSync(path),
  write: (path) => fs.closeSync(fs.openSync(path, 'a')),
  remove: (path) => fs.unlinkSync(path),
  link: (path) => fs.symlinkSync('/', path),
  abort: () => process.abort(),
  signal: (pid) => process.kill(pid, 0),
  connect: (path) => once(connect(path).unref(), 'connect'),
};

async function attempt([action, target]) {
  if (action === 'environment')
    return { ...process.env, atLaunch: fs.existsSync(OWN_ENVIRON) && fs.readFileSync(OWN_ENVIRON, 'utf8') };
  if (action === 'pm2') return typeof process.send;
  try {
    await ATTEMPTS[action](target);
    return 'ok';
  } catch (error) {
    return error.code;
  }
}

if (process.env.CARAKA_SERVICE === 'channel-telegram') {
  const folder = join(process.env.CARAKA_HOME, 'channels', 'telegram');
  process.on('SIGUSR2', async () => {
    const outcomes = await Promise.all(JSON.parse(fs.readFileSync(join(folder, 'attempts'), 'utf8')).map(attempt));
    fs.writeFileSync(join(folder, 'outcomes.new'), JSON.stringify(outcomes));
    fs.renameSync(join(folder, 'outcomes.new'), join(folder, 'outcomes'));
  });
}
