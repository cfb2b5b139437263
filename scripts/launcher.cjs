// Each command in dist/ is a copy of this file. It runs its bundle through V8's code cache, which Node 20 does not
// offer by itself, and so starts in half the time.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const WARM_MS = 2000;
/** Exit codes of a run that got too little done to be worth caching. */
const CUT_SHORT = [1, 2, 78];
const RELAUNCH_PAUSE_MS = 3000;

function launch(name, digest) {
  const bundle = join(__dirname, 'bundles', `${name}.js`);
  // A cache holds the functions that one use has needed, and suits only one Node with one set of flags.
  const use = [name, digest, process.version, process.arch, ...process.execArgv, name === 'caraka' && process.argv[2]];
  const cache = join(
    __dirname,
    'cache',
    use
      .filter(Boolean)
      .join('_')
      .replace(/[^\w.]+/g, '-'),
  );
  const script = new Script(readFileSync(bundle, 'utf8'), {
    filename: bundle,
    cachedData: attempt(readFileSync, cache),
  });

  if (script.cachedDataRejected !== false) {
    const saveAtExit = (code) => CUT_SHORT.includes(code) || save();
    const save = () => {
      process.off('exit', saveAtExit);
      attempt(() => {
        mkdirSync(dirname(cache), { recursive: true });
        writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
        renameSync(`${cache}.${process.pid}`, cache);
      });
    };
    setTimeout(save, WARM_MS).unref();
    process.on('exit', saveAtExit);
  }
  script.runInThisContext()(module.exports, require, module, __filename, __dirname);
}

/** The cache is optional: there is none at first, and an installed package may be read-only. */
function attempt(action, ...args) {
  try {
    return action(...args);
  } catch {
    return undefined;
  }
}

try {
  launch('BUNDLE_NAME', 'BUNDLE_DIGEST');
} catch (error) {
  if (!process.env.CARAKA_SERVICE) throw error;
  // A service that cannot even load would otherwise be restarted in a tight loop.
  console.error(error);
  setTimeout(() => process.exit(1), RELAUNCH_PAUSE_MS);
}
