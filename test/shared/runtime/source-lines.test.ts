import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeHome } from '../../support/home.ts';
import { createServices } from '../../support/services.ts';
import { until } from '../../support/until.ts';

/** The text of each source line that a stack names. */
const linesNamedIn = (stack: string) =>
  [...stack.matchAll(/((?:shared|services)\/[\w/-]+\.ts):(\d+)/g)].map(
    ([, file, line]) => readFileSync(file, 'utf8').split('\n')[Number(line) - 1],
  );

it.each(['gateway', 'agent-runner'])('names source files and lines in a stack that %s logs', async (name) => {
  const home = makeHome();
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.user }] });
  const services = createServices(home, home.env);
  onTestFinished(async () => {
    await services.close();
    home.remove();
  });
  // A folder in the status file's place makes the service log an error, and keeps `start` from reading its state.
  mkdirSync(join(home.run, `${name}.json`));
  await expect(services.start(name)).rejects.toThrow('EISDIR');

  const line = await until('the error', () => /^.*status not written.*$/m.exec(services.logs())?.[0]);
  const stack = JSON.parse(line).error;
  expect(stack).not.toContain('dist/bundles');
  expect(linesNamedIn(stack).slice(0, 2)).toEqual([
    expect.stringContaining('writeFileSync(path'),
    expect.stringContaining('writeStatus(home, status)'),
  ]);
  expect(linesNamedIn(stack).at(-1)).toContain('runService(');
});

it('builds bundles that V8 can keep at one byte a character', () => {
  const bundles = readdirSync('dist/bundles').filter((file) => file.endsWith('.js'));
  expect(bundles).not.toHaveLength(0);
  expect(bundles.filter((file) => /[\u0100-\uffff]/.test(readFileSync(`dist/bundles/${file}`, 'utf8')))).toEqual([]);
});
