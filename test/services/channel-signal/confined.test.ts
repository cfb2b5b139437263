// signal-cli inside the channel's confinement, under `caraka start`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { systemFlags } from '../../../cli/bridge/confine/system.ts';
import { BUBBLEWRAP_BASE_FLAGS } from '../../../shared/presets/programs.ts';
import { isRunning, prepare } from '../../cli/fixture.ts';
import { OWNER } from '../../support/fakes/signal/world.ts';
import { startSignal } from '../../support/fakes/signal.ts';
import { makeHome } from '../../support/home.ts';
import { descendantsOf } from '../../support/processes.ts';
import { machineAllows } from '../../support/tools.ts';
import { until } from '../../support/until.ts';

const canConfine = machineAllows('use bubblewrap', ['bwrap', ...BUBBLEWRAP_BASE_FLAGS, 'true']);

it.runIf(canConfine)('runs a signal-cli that PATH leads to by a link, and takes it along when killed', async () => {
  const [fake, rig] = [await startSignal(), await prepare()];
  onTestFinished(async () => {
    await rig.close();
    await fake.close();
  });
  const binFolder = join(rig.home.user, '.local', 'bin');
  mkdirSync(binFolder, { recursive: true });
  symlinkSync(fake.program, join(binFolder, 'signal-cli'));
  fake.linkTo(rig.home);
  rig.home.writeConfig({ ...rig.config, telegram: undefined, signal: { allowFrom: [OWNER] } });
  await rig.begin('start', { PATH: `${binFolder}:${rig.env.PATH}` }).prints(/Ctrl-C/);
  const pid = (await rig.ready())['channel-signal'];
  expect(rig.statusFile('channel-signal').isConfined).toBe(true);

  const children = descendantsOf(pid);
  expect(children).toHaveLength(1);
  process.kill(children[0], 'SIGSTOP');
  process.kill(pid, 'SIGKILL');
  await until('signal-cli to go', () => !isRunning(children[0]));

  const answer = `start ${'word '.repeat(40_000)}end`;
  const task = rig.agent.script([{ say: answer }]);
  fake.say(task.prompt, { files: [{ name: 'notes.txt', mime: 'text/plain', content: 'From the phone.' }] });
  await until('the whole answer', () => fake.view().some(({ file }) => `${file?.bytes}`.includes(answer)));
  expect((await task.event('prompt')).text).toContain(rig.home.inbox);
});

it.runIf(canConfine)("shows a program's own folders, and nothing else that is near it", () => {
  const home = makeHome();
  onTestFinished(home.remove);
  const files = [
    '.local/bin/tool',
    '.local/lib/tool.jar',
    'bin/other',
    '.local/bin/x',
    '.local/share/keys',
    'conf/keys',
  ];
  const paths = files.map((file) => join(home.user, file));
  for (const path of paths) {
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, '', { mode: 0o755 });
  }
  const flags = systemFlags(home, { workspaces: [{ path: home.user }] }, {}, [paths[0], paths[2]]);
  const isVisible = (path: string) =>
    spawnSync('bwrap', [...flags, '/bin/sh', '-c', 'test -e "$0"', path]).status === 0;
  expect(paths.map(isVisible)).toEqual([true, true, true, false, false, false]);
});
