// Installs Caraka as a user would, outside the checkout and under the Node that runs this test.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { prepare, ROOT } from '../../cli/fixture.ts';
import { edit } from '../../support/fakes/agent.ts';

const SHIPPED =
  /^(dist\/[\w-]+\.(cjs|sh|json)|dist\/bundles\/[\w.-]+\.js(\.map)?|presets\/[\w/.-]+\.(yaml|json|toml)|ecosystem(\.config\.cjs)?|dist\/NOTICES\.txt|docs\/[\w/-]+\.(md|png)|package\.json|README\.md|LICENSE)$/;

const base = realpathSync(mkdtempSync(join(tmpdir(), 'caraka-package-')));
const prebuilds = join(base, 'prebuilds');
// The variables that `npm run` adds would point the install back at the checkout.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_)|npm_config_(\w*prefix|allow_scripts)$|NODE_ENV$)/.test(name),
);
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules/.bin'))
  .join(':');
const env = { ...Object.fromEntries(inherited), PATH, npm_config_better_sqlite3_local_prebuilds: prebuilds };
const run = (command, args, options = {}) => promisify(execFile)(command, args, { cwd: base, env, ...options });

// better-sqlite3 12 downloads its binary or compiles for minutes. The checkout's binary stands in for the download.
beforeAll(async () => {
  const module = join(ROOT, 'node_modules', 'better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(module, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  mkdirSync(prebuilds);
  await run('tar', ['-czf', join(prebuilds, name), '-C', module, 'build/Release/better_sqlite3.node']);
});
afterAll(() => rmSync(base, { recursive: true, force: true }));

async function pack(source) {
  const { stdout } = await run('npm', ['pack', '--prefer-offline', source]);
  return join(base, stdout.trim().split('\n').at(-1));
}

const tarball = () => pack(ROOT);

/**
 * A repository of the files as they are now, committed or not. It is packed first, as the manual says: a global install
 * straight from a git URL starts a second npm, which races the first for the same folder.
 */
async function gitUrl() {
  const repository = join(base, 'caraka.git');
  const git = [
    '--git-dir',
    repository,
    '--work-tree',
    ROOT,
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
  ];
  await run('git', ['init', '--bare', repository]);
  await run('git', [...git, 'add', '--all'], { cwd: ROOT });
  await run('git', [...git, 'commit', '--message', 'All']);
  return pack(`git+file://${repository}`);
}

it.each([tarball, gitUrl].map((source) => [source.name, source]))(
  `installs from %s on Node ${process.version}, and carries a task through its card`,
  async (name, source) => {
    const prefix = join(base, `my ${name}`);
    await run('npm', ['install', '--global', '--prefix', prefix, '--prefer-offline', await source()]);
    const installed = join(prefix, 'lib', 'node_modules', 'caraka');
    const files = readdirSync(installed, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => relative(installed, join(parentPath, name)));
    expect(files.filter((file) => !file.startsWith('node_modules/') && !SHIPPED.test(file))).toEqual([]);
    expect(files).toContain('dist/NOTICES.txt');
    expect(files.filter((file) => /^dist.*\.js$/.test(file) && !files.includes(`${file}.map`))).toEqual([]);
    expect(files.filter((file) => /^node_modules\/(esbuild|vitest|typescript)\//.test(file))).toEqual([]);

    const rig = await prepare({ PATH });
    onTestFinished(rig.close);
    const caraka = (...words) => run(join(prefix, 'bin', 'caraka'), words, { env: rig.env });
    await caraka('start', '--detach');
    const { stdout: gateway } = await run('ps', ['-ww', '-o', 'args=', '-p', `${rig.statusFile('gateway').pid}`]);
    expect(gateway).toContain(installed);
    expect(gateway).toContain(process.execPath);
    await rig.ready();
    const isContained = rig.statusFile('agent-runner').containment.state === 'on';
    expect(Boolean(rig.statusFile('channel-telegram').isConfined)).toBe(isContained);

    const task = rig.agent.script([{ ask: edit('note.txt', 'hello\n'), write: true }, { say: 'Written.' }]);
    rig.owner.say(task.prompt);
    rig.owner.tap(await rig.owner.card('note.txt'), 'Allow');
    await rig.owner.sees('Written.');
    expect(readFileSync(join(rig.config.workspaces[0].path, 'note.txt'), 'utf8')).toBe('hello\n');
    await caraka('audit', 'verify');
    await caraka('stop');
    expect(readdirSync(join(installed, 'dist', 'cache')).join()).toContain('gateway');
  },
);
