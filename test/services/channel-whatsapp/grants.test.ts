// Grants, the sandbox and the budget on a channel that has no buttons, where each card is answered with its code.
import { afterEach, expect, it } from 'vitest';
import { repliesIn } from '../../conformance/drivers/codes.ts';
import { baileysPlatform } from '../../conformance/drivers/whatsapp.ts';
import { confinedShell, withSandboxedAgent } from '../../support/agent-with-sandbox.ts';
import { startRig } from './rig.ts';

const { bridge, user, send, settled } = await startRig(await baileysPlatform(), withSandboxedAgent());
afterEach(settled);

async function answer(cardText: string, label: string, outcome: string) {
  const { text } = await user.card(cardText);
  const [reply] = repliesIn(text).find((line) => line.join(' ').includes(label));
  await user.say(reply);
  await user.sees(outcome);
}

it('makes a lasting grant, takes the offer of the sandbox, and ends the grant in /grants', async () => {
  await send({ ask: confinedShell('gh pr view 1') });
  await answer('gh pr view 1', 'always', 'granted always');
  await answer('Want fewer cards?', 'Turn on', 'The sandbox is on');
  await user.say('/grants');
  await answer('2. shop: gh pr view', 'End 2', 'Ended in shop: gh pr view');
});

it('resumes the sandbox after a lock, which clears the card that waited', async () => {
  const task = bridge.agent.script([{ ask: confinedShell('./build.sh') }]);
  await user.say('/lock');
  const [[resumeReply]] = repliesIn((await user.card('Locked')).text);
  await user.say(task.prompt);
  await user.card('./build.sh');
  await user.say(resumeReply);
  expect((await task.event('outcome')).outcome).toBe('allow_once');
});

it('extends a timed grant that a restart ended', async () => {
  await user.say('/yolo 5m');
  await answer('Grant ordinary work', 'Grant it', 'granted ordinary work');
  await settled();
  await bridge.stop('gateway');
  await bridge.start('gateway');
  await answer('has ended', 'Extend', 'granted ordinary work');
});

it('goes on after the cost limit', async () => {
  const usage = { used: 1, size: 2, cost: { amount: 150, currency: 'USD' } };
  await send({ once: [{ usage }, { wait: true }] }, { say: 'Finished.' });
  await user.sees('paused this task');
  await answer('Daily cost limit reached', 'Allow', 'Finished.');
});
