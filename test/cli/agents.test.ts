import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bundle } from '../support/services.ts';
import { launch, prepare, type Rig } from './fixture.ts';

const CANDIDATE = fileURLToPath(new URL('../support/fakes/candidate.mjs', import.meta.url));

let rig: Rig;
beforeAll(async () => {
  rig = await prepare();
});
afterAll(() => rig.close());

function programs(folder: string, scripts: Record<string, string>) {
  const bin = join(rig.home.base, folder);
  mkdirSync(bin);
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}`, { mode: 0o700 });
  return bin;
}

it('lists what is on PATH first, and of that the agents that ask', async () => {
  const PATH = programs('found', { aider: '', qwen: '', codex: '' });
  const listed = JSON.parse((await rig.caraka('agents list --json', { PATH })).stdout);
  const ours = listed.filter(({ id }) => ['aider', 'qwen', 'codex', 'droid'].includes(id));
  expect(ours.map(({ id, presence }) => `${id} ${presence}`)).toEqual([
    'qwen ready',
    'codex detected',
    'aider ready',
    'droid absent',
  ]);
  expect((await rig.caraka('agents', { PATH })).stdout).toMatch(/^codex +Codex +needs its adapter +asks first$/m);
});

it("installs a preset's pinned package, and says why when it cannot", async () => {
  const npm = 'for last; do :; done; mkdir -p node_modules; echo "$last" > node_modules/wanted';
  const PATH = `${programs('npm', { npm })}:/usr/bin:/bin`;
  expect((await rig.caraka('agents install codex', { PATH })).stdout).toMatch(/codex-acp@\d.*codex login/s);
  expect(readdirSync(join(rig.home.agents, 'codex', 'node_modules'))).toEqual(['wanted']);
  expect(await rig.caraka('agents install goose')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Install it yourself/),
  });
  expect(await rig.caraka('agents install gose')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/gose.*goose/s),
  });
});

describe('test', () => {
  async function examine(manner: string, asksPermission: boolean, sandbox?: object) {
    const acp = { command: process.execPath, args: [CANDIDATE, manner], asksPermission, sandbox };
    rig.home.writePreset({ id: manner, signIn: 'candidate login', acp });
    const TMPDIR = join(rig.home.base, manner[0]);
    mkdirSync(TMPDIR, { recursive: true });
    const { code, stdout } = await launch([bundle('caraka'), 'agents', 'test', manner], { ...rig.env, TMPDIR }).done;
    expect(readdirSync(TMPDIR)).toEqual([]);
    return { code, stdout, marks: stdout.match(/^[✓✗]/gm).join('') };
  }

  it('passes an agent that asks and resumes', async () => {
    expect(await examine('careful', true)).toMatchObject({ code: 0, marks: '✓✓✓✓' });
  });

  it('passes the sample agent, and says what it did not check', async () => {
    expect(await rig.caraka('agents test sample')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/✓ It asks before writing.*\n- .*resuming is not checked/),
    });
  });

  it('fails one that writes unasked and forgets', async () => {
    const result = await examine('reckless', false);
    expect(result).toMatchObject({ code: 1, marks: '✓✓✗✗' });
    expect(result.stdout).toContain('wrote a file without approval');
  });

  it('fails one whose sandbox confines nothing', async () => {
    const result = await examine('careful', true, { tools: ['Shell'], leaveField: 'outside' });
    expect(result).toMatchObject({ code: 1, marks: '✓✓✓✓✗✗✗✗✓' });
    expect(readdirSync(rig.home.user).filter((name) => name.startsWith('.caraka-test'))).toEqual([]);
  });

  it('says how to sign in', async () => {
    const result = await examine('unsigned', true);
    expect(result).toMatchObject({ code: 1, marks: '✗' });
    expect(result.stdout).toMatch(/It is not signed in.*candidate login/s);
  });
});
