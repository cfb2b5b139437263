// The gate that keeps a test from being skipped unseen.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { hasTools, machineAllows } from '../support/tools.ts';

/** A machine whose PATH has only these shell scripts. Returns what the gate warns of. */
function machineWith(scripts: Record<string, string>, { ci }: { ci: boolean }) {
  const folder = mkdtempSync(join(tmpdir(), 'ck-tools-'));
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o700 });
  vi.stubEnv('PATH', folder).stubEnv('CI', ci ? 'true' : undefined);
  const warnings: string[] = [];
  const warn = vi.spyOn(console, 'warn').mockImplementation((text) => warnings.push(text));
  onTestFinished(() => {
    warn.mockRestore();
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return warnings;
}

it('skips for a missing tool outside CI, and names its package', () => {
  const warnings = machineWith({ zsh: '', 'google-chrome': '' }, { ci: false });
  expect(hasTools('zsh', 'chromium')).toBe(true);
  expect(hasTools('zsh', 'bwrap')).toBe(false);
  expect(warnings).toEqual([expect.stringContaining('bubblewrap')]);
});

it('fails for a missing tool in CI, or for another program of the same name', () => {
  machineWith({ script: 'echo "usage: script [-adkpqr]"' }, { ci: true });
  expect(() => hasTools('fish')).toThrow('"fish" is not installed');
  expect(() => hasTools('script')).toThrow('"script" is not installed');
  expect(() => machineAllows('mount', ['unshare'])).toThrow('"unshare" is not installed');
});

it('fails for a tool that CI would not install, even where it is installed', () => {
  machineWith({ unlisted: '' }, { ci: false });
  expect(() => hasTools('unlisted')).toThrow('.ci/tools');
});

it('skips in CI too when the kernel refuses, and says why', () => {
  const warnings = machineWith({ unshare: 'echo "Operation not permitted" >&2; exit 1', setpriv: '' }, { ci: true });
  expect(machineAllows('drop capabilities', ['setpriv'])).toBe(true);
  expect(machineAllows('mount', ['unshare'])).toBe(false);
  expect(warnings).toEqual([expect.stringMatching(/mount.*Operation not permitted/)]);
});

it('is the only way in which a test looks for a tool', () => {
  const ownGate = /\b(skipIf|runIf)\(!?(spawnSync|findProgram|existsSync)\(|process\.env\.CI\b/;
  const files = readdirSync('test', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const gates = files.filter((name) => ownGate.test(readFileSync(join('test', name), 'utf8')));
  expect(gates).toEqual([join('support', 'tools.ts')]);
});
