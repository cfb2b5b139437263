// The sandbox's goal, on real Claude Code with a temporary home, a made-up key and a scripted model on loopback.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { bugFix } from '../../support/jobs/bug-fix.ts';
import { bash } from '../../support/jobs/job.ts';
import { prepareJob } from '../../support/jobs/run.ts';
import { hasTools } from '../../support/tools.ts';

const PUSH = 'git push -u origin fix/whole-cents';

it.runIf(hasTools('bwrap', 'socat'))('takes a bug fix to its push in one tap, and audits every command', async () => {
  const job = await prepareJob(bugFix, { sandbox: true });
  onTestFinished(job[Symbol.asyncDispose]);
  const { bridge, sh } = job;
  const remote = join(bridge.home.base, 'remote.git');
  sh(`git init --bare ${remote} && git remote add origin ${remote}`);
  const push = bash('Push the branch', PUSH);
  const steps = [...job.steps, { ...push, input: { ...push.input, dangerouslyDisableSandbox: true } }];

  const { cards, failures } = await job.run(steps);

  expect(failures).toEqual([]);
  expect(cards).toEqual([expect.stringContaining(PUSH)]);
  expect(cards[0]).not.toContain('dangerously');
  expect(sh(`git -C ${remote} rev-parse fix/whole-cents`)).toBe(sh('git rev-parse HEAD'));
  sh('git branch --unset-upstream');
  bugFix.check(sh);

  const commands = steps.flatMap((step) => step.tools ?? step).flatMap(({ input }) => input.command ?? []);
  const allowed = bridge.audit('request.allowed').map(({ detail }) => JSON.parse(detail));
  for (const command of commands) {
    // Claude Code drops a `cd` to the workspace, and the log has the start of a long command, on one line.
    const start = command.replace(/^cd \S+ && /, '').split('\n')[0];
    const row = allowed.find(({ name }) => name.includes(start));
    expect(row, command).toMatchObject(command === PUSH ? { by: 'card' } : { sandbox: 'inside' });
  }
});
