import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findCommand, isDetected, loadPresets } from '../../../shared/presets/presets.ts';
import { makeHome } from '../../support/home.ts';
import { startRunner } from './rig.ts';

function newHome() {
  const home = makeHome();
  onTestFinished(home.remove);
  return home;
}

describe('presets', () => {
  it('that are bundled all load', () => {
    const { presets, problems } = loadPresets(newHome());
    expect(problems).toEqual([]);
    expect([...presets.keys()]).toEqual(expect.arrayContaining(['claude-code', 'sample']));
  });

  it("of the user's add and override, and a bad one is named while the rest load", () => {
    const home = newHome();
    home.writePreset({ id: 'broken', acp: { command: 'x', asksPermision: true } });
    home.writePreset({ id: 'sample', acp: { command: 'mine' } });
    writeFileSync(join(home.presets, 'new.yml'), '\ufeffid: new\r\nacp:\r\n  command: new\r\n  args: [--port, 80]\r\n');
    const { presets, problems } = loadPresets(home);
    expect(problems).toEqual([expect.stringMatching(/broken\.yaml.*4.*asksPermision/)]);
    expect(presets.get('sample').acp).toMatchObject({ command: 'mine', asksPermission: false });
    expect(presets.get('new')).toMatchObject({ name: 'new', acp: { args: ['--port', '80'] } });
  });

  it('find an installed adapter before a command on PATH', () => {
    const home = newHome();
    home.writePreset({ id: 'mine', detect: 'sh', acp: { command: 'sh' } });
    const preset = loadPresets(home).presets.get('mine');
    expect([isDetected(preset), isDetected({ ...preset, detect: 'no-such-agent' })]).toEqual([true, false]);
    expect(findCommand(home, preset)).toMatch(/^\/.*bin\/sh$/);
    const bin = join(home.agents, 'mine', 'node_modules', '.bin');
    mkdirSync(bin, { recursive: true });
    writeFileSync(join(bin, 'sh'), '', { mode: 0o700 });
    expect(findCommand(home, preset)).toBe(join(bin, 'sh'));
  });
});

it('the sample agent says what it is, and writes its file only when allowed', async () => {
  const rig = await startRunner();
  onTestFinished(rig.close);
  const file = join(rig.path(), 'caraka-sample.txt');
  for (const decision of ['reject', 'allow']) {
    const run = rig.start('Hello there', { agent: 'sample' });
    const asked = await run.fact('permission');
    expect(asked.request.body.text).toContain('+Hello there');
    expect(existsSync(file)).toBe(false);
    await rig.decide(asked, decision);
    expect((await run.ended()).narration.text).toMatch(/^I am a sample agent/);
  }
  expect(readFileSync(file, 'utf8')).toBe('Hello there\n');
});
