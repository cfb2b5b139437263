import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Checkpoints } from '../../../../services/agent-runner/checkpoints/checkpoints.ts';
import { LIMITS } from '../../../../services/agent-runner/checkpoints/limits.ts';
import { findHome } from '../../../../shared/base/home.ts';

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_EDITOR: 'true',
  GIT_AUTHOR_NAME: 'A',
  GIT_AUTHOR_EMAIL: 'a@example.com',
  GIT_COMMITTER_NAME: 'A',
  GIT_COMMITTER_EMAIL: 'a@example.com',
};

export const shell = (cwd: string, script: string) =>
  execFileSync('sh', ['-ec', script], { cwd, env: ENV, encoding: 'latin1', stdio: ['ignore', 'pipe', 'pipe'] });

export const REPOSITORY = 'git init -qb main; echo one > a; echo two > b; git add .; git commit -qm first';

/** Every file, link and folder outside `.git`, with its mode and bytes. It shares no code with the library. */
export function readDisk(folder: string, prefix = '', found: Record<string, string> = {}) {
  for (const name of fs.readdirSync(Buffer.from(`${folder}/${prefix}`, 'latin1'), 'latin1')) {
    if (name === '.git') continue;
    const path = Buffer.from(`${folder}/${prefix}${name}`, 'latin1');
    const stats = fs.lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) found[prefix + name] = `-> ${fs.readlinkSync(path, 'latin1')}`;
    else found[prefix + name] = stats.isFile() ? `${mode} ${fs.readFileSync(path, 'latin1')}` : `${mode}/`;
    if (stats.isDirectory()) readDisk(folder, `${prefix}${name}/`, found);
  }
  return found;
}

/** What git says of HEAD, the refs, the stash, the index and any operation under way. */
export const readGit = (folder: string) =>
  shell(
    folder,
    `git for-each-ref; git stash list --format='%H %gs'; git ls-files --stage -v
     git status --porcelain=v2 --branch; git -c advice.statusHints=false status -uno | head -4`,
  );

export const readAll = (folder: string) => ({ disk: readDisk(folder), git: readGit(folder) });

/** A workspace that `script` has filled, and the library on a home beside it. */
export function setUp(script = REPOSITORY, { limits = {}, subfolder = '' } = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'caraka-checkpoints-')));
  const [home, top] = [findHome(join(base, 'home')), join(base, 'work')];
  for (const folder of [home.root, top]) fs.mkdirSync(folder);
  shell(top, script);
  const open = () => new Checkpoints(home, { ...LIMITS, ...limits });
  let count = 0;
  const space = {
    base,
    home,
    top,
    target: { path: join(top, subfolder) } as Parameters<Checkpoints['begin']>[0],
    checkpoints: open(),
    sh: (commands: string) => shell(space.target.path, commands),
    write(name: string, content: string | Buffer) {
      fs.mkdirSync(dirname(join(top, name)), { recursive: true });
      fs.writeFileSync(join(top, name), content);
    },
    /** Runs a turn that does `work`, and returns its id. */
    async turn(work: string | (() => unknown), busyFolders?: string[]) {
      const id = `turn-${++count}`;
      expect(await space.checkpoints.begin(space.target, id)).toEqual({ type: 'done' });
      await (typeof work === 'string' ? space.sh(work) : work());
      expect(await space.checkpoints.end(space.target, id, busyFolders)).toEqual({ type: 'done' });
      return id;
    },
    plan: (...ids: string[]) => space.checkpoints.planUndo(space.target, ids),
    /** Undoes turns, and returns the plan with the undo's own id. */
    async undo(...ids: string[]) {
      const id = `undo-${++count}`;
      const plan = await space.plan(...ids);
      expect(plan.type === 'plan' ? 'plan' : plan).toBe('plan');
      expect(await space.checkpoints.undo(space.target, ids, plan.digest, id)).toEqual({ type: 'undone', plan });
      return { ...plan, id };
    },
    /** Kills the workers, and starts as a new runner does. */
    async restart() {
      await space.checkpoints.close();
      space.checkpoints = open();
      await space.checkpoints.recover();
    },
  };
  onTestFinished(async () => {
    await space.checkpoints.close();
    shell(base, 'chmod -R u+rwX .');
    fs.rmSync(base, { recursive: true, force: true });
  });
  return space;
}

export type Space = ReturnType<typeof setUp>;

/** Checks that an undo restores the state before `work`, and that undoing it restores the state after. */
export async function expectRoundTrip(
  space: Space,
  work: Parameters<Space['turn']>[0],
  read = () => readAll(space.top) as unknown,
) {
  const before = read();
  const id = await space.turn(work);
  const after = read();
  const undo = await space.undo(id);
  expect(read()).toEqual(before);
  await space.undo(undo.id);
  expect(read()).toEqual(after);
  return undo;
}
