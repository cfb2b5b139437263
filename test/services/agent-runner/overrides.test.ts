import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findOverridingSettingsFile } from '../../../shared/presets/overrides.ts';
import { makeHome } from '../../support/home.ts';

it("finds the user's own settings where a variable has moved them, and never in the workspace", () => {
  const home = makeHome();
  onTestFinished(home.remove);
  onTestFinished(() => void vi.unstubAllEnvs());
  const workspace = { path: home.makeWorkspace('shop', { rules: '' }), projectSettings: false };
  const files = ['$AGENT_HOME/rules'];
  expect(findOverridingSettingsFile(files, workspace)).toBeUndefined();
  vi.stubEnv('AGENT_HOME', home.user);
  expect(findOverridingSettingsFile(files, workspace)).toBeUndefined();
  mkdirSync(join(home.user, 'rules'));
  expect(findOverridingSettingsFile(files, workspace)).toBe('$AGENT_HOME/rules');
});
