// The review service under `caraka start`: it comes and goes with its section of the config.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { BUBBLEWRAP_BASE_FLAGS } from '../../shared/presets/programs.ts';
import { startTlsProxy } from '../support/fakes/tls-proxy.ts';
import { reservePort } from '../support/listen.ts';
import { hasTools, machineAllows } from '../support/tools.ts';
import { until } from '../support/until.ts';
import { filesHolding, isRunning, prepare } from './fixture.ts';

const canConfine = machineAllows('use bubblewrap', ['bwrap', ...BUBBLEWRAP_BASE_FLAGS, 'true']);

it.runIf(hasTools('openssl'))(
  'is set up beside a running bridge, runs confined, and stops when it is removed',
  async () => {
    const rig = await prepare();
    const { home, owner, caraka } = rig;
    const port = await reservePort();
    const proxy = await startTlsProxy(home.base, (path) => `http://127.0.0.1:${port}${path}`);
    onTestFinished(() => proxy.close().then(rig.close));
    await rig.begin('start', proxy.env).prints(/Ctrl-C/);
    const pidsBefore = await rig.ready();
    expect(pidsBefore).not.toHaveProperty('review');

    const menuHasReview = () =>
      rig.tg.calls
        .findLast(({ method }) => method === 'setMyCommands')
        ?.params.commands.some(({ command }) => command === 'review');
    const init = async () => (await caraka(`init review --url ${proxy.url} --port ${port}`, proxy.env)).stdout;
    expect(await init()).toContain('picks up the config by itself');
    if (rig.statusFile('agent-runner').containment.state !== 'on') owner.tap(await owner.card('review'), 'Apply');
    await until('the review service', () => rig.statusFile('review')?.state === 'ready');
    const { review: pid, ...otherPids } = await rig.ready();
    expect(otherPids).toEqual(pidsBefore);
    await until('/review in the menu', menuHasReview);
    expect((await caraka('status')).stdout).toMatch(new RegExp(`review +ready +${pid} .*${proxy.url}/`));
    expect((await caraka('ctl logs review')).stdout).toContain('review ready');
    expect(await init()).toContain('leads to the review page');
    const doctor = async () => JSON.parse((await caraka('doctor --json', proxy.env)).stdout).checks;
    expect(await doctor()).toContainEqual(expect.objectContaining({ check: 'review', status: 'ok' }));

    expect(filesHolding(join(home.secrets, 'peers', 'review'), rig.tg.token)).toEqual([]);
    if (canConfine) {
      const ownKey = join(home.secrets, 'peers', 'review', 'enrolment.json');
      const paths = [
        ownKey,
        home.database,
        home.spool,
        join(home.secrets, 'approval.key'),
        rig.config.workspaces[0].path,
      ];
      expect(paths.filter((path) => existsSync(`/proc/${pid}/root${path}`))).toEqual([ownKey]);
    }

    home.writeConfig(rig.config);
    await until('the review service to stop', () => !isRunning(pid));
    await until('the menu without /review', () => !menuHasReview());
    expect(await rig.ready()).toEqual(pidsBefore);
    expect((await doctor()).filter(({ check }) => check === 'services')).toMatchObject([{ status: 'ok' }]);
  },
);
