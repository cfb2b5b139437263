// Installs and builds whatever is out of date, so that `npm start` and `npm test` work on a fresh clone.
// It uses nothing but Node, and leaves standard input and output to the command that follows.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = ['cli', 'presets', 'services', 'shared', 'scripts'];
const QUIET = ['--no-audit', '--no-fund', '--loglevel=error'];

function quit(message) {
  console.error(message);
  process.exit(1);
}

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) quit(`\`${[command, ...args].join(' ')}\` failed. ${error?.message ?? 'The cause is above.'}`);
}

/** Runs `work` unless the file `stamp` holds the digest of these inputs. Returns the digest. */
function runIfChanged(stamp, inputs, work) {
  const digest = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return digest;
  work();
  writeFileSync(stamp, digest);
  return digest;
}

function install() {
  console.error('Installing packages. The first time, this can take a few minutes.');
  run('npm', ...(existsSync('node_modules') ? ['install', '--no-save'] : ['ci']), '--include=dev', ...QUIET);
  // better-sqlite3's binary works with one major version of Node, so rebuild it if it no longer loads.
  const probe = spawnSync(process.execPath, ['-e', 'new (require("better-sqlite3"))(":memory:")']);
  if (probe.status !== 0) run('npm', 'rebuild', 'better-sqlite3', '--ignore-scripts=false', ...QUIET);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19))
  quit(`Caraka needs Node 20.19 or later, and this is ${process.versions.node}. Get one at https://nodejs.org.`);

const manifests = ['package.json', 'package-lock.json'].map((file) => readFileSync(file, 'utf8'));
const installed = runIfChanged('node_modules/.installed', [manifests, process.versions.modules, process.arch], install);

// Only the type check and the tests need Baileys here. A user who chooses it gets it from `caraka init whatsapp`.
if (process.argv.includes('--baileys')) {
  const name = '@whiskeysockets/baileys';
  const pinned = `${name}@${JSON.parse(manifests[0]).peerDependencies[name]}`;
  runIfChanged('.baileys/installed', pinned, () =>
    run('npm', 'install', '--prefix', '.baileys', '--save-exact', '--ignore-scripts', ...QUIET, pinned),
  );
}

const sources = SOURCES.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .sort()
  .map((path) => [path, statSync(path, { throwIfNoEntry: false })?.mtimeMs]);
runIfChanged('dist/.built', [installed, sources], () => run(process.execPath, 'scripts/build.mjs'));
