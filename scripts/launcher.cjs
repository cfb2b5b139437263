// Each command in dist/ is a copy of this file. It runs its bundle through V8's code cache, which Node 20 does not
// offer by itself, and so starts in half the time.
const { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const SAVE_AFTER_MS = 2000;
/** A process that exits with one of these has compiled too little to be worth caching. */
const EARLY_EXIT_CODES = [1, 2, 78];
const RELAUNCH_PAUSE_MS = 3000;

function launch(file) {
  const bundle = join(__dirname, 'bundles', file);
  // A cache suits one Node with one set of flags. It holds only the functions that ran, so each verb has its own.
  const verb = file.startsWith('caraka.') ? process.argv.slice(2, 3) : [];
  const cacheKey = [file, process.version, process.arch, ...process.execArgv, ...verb].join('_');
  const ownCacheFolder = process.env.CARAKA_CODE_CACHE && join(process.env.CARAKA_CODE_CACHE, 'code-cache');
  const cache = join(ownCacheFolder || join(__dirname, 'cache'), cacheKey.replace(/[^\w.]+/g, '-'));
  const cacheOfEarlierRun = ignoringErrors(readFileSync, cache);
  // V8 accepts a cache from another release of the same Node, and then runs it wrongly. So each name has the version.
  const cacheOfBuild = join(__dirname, 'cache', `${file}.${process.version}.${process.arch}.build`);
  const script = new Script(readFileSync(bundle, 'latin1'), {
    filename: bundle,
    cachedData: cacheOfEarlierRun ?? ignoringErrors(readFileSync, cacheOfBuild),
  });

  if (!cacheOfEarlierRun || script.cachedDataRejected) {
    const saveAtExit = (code) => {
      if (!EARLY_EXIT_CODES.includes(code)) save();
    };
    const save = () => {
      process.off('exit', saveAtExit);
      ignoringErrors(() => {
        // No build or upgrade clears a folder outside dist/.
        if (ownCacheFolder) rmSync(ownCacheFolder, { recursive: true, force: true });
        // A recursive mkdir never returns inside a folder that is deleted but still mounted.
        ignoringErrors(mkdirSync, dirname(cache));
        writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
        renameSync(`${cache}.${process.pid}`, cache);
      });
    };
    setTimeout(save, SAVE_AFTER_MS).unref();
    process.on('exit', saveAtExit);
  }
  script.runInThisContext()(module.exports, require, module, __filename, __dirname);
}

/** The cache is optional: there is none at first, and an installed package may be read-only. */
function ignoringErrors(action, ...args) {
  try {
    return action(...args);
  } catch {
    return undefined;
  }
}

try {
  launch('BUNDLE_FILE');
} catch (error) {
  if (!process.env.CARAKA_SERVICE) throw error;
  // A service that cannot even load would otherwise be restarted in a tight loop.
  console.error(error);
  setTimeout(() => process.exit(1), RELAUNCH_PAUSE_MS);
}
