import { expect, it, onTestFinished } from 'vitest';
import { startBridgeOn } from '../conformance/driver.ts';
import { terminalPlatform } from '../conformance/drivers/terminal.ts';
import { hasTerminal } from './init/rig.ts';

it.runIf(hasTerminal)('takes a paste as one message, whether it trickles in marked or comes at once', async () => {
  const platform = terminalPlatform();
  const bridge = await startBridgeOn({ platform });
  onTestFinished(() => bridge.close());
  const prompts = () => bridge.agent.events('prompt').map(({ text }) => text);

  platform.say('\x1b[200~first line');
  await bridge.until('the first line to be read', () => platform.glimpsed().join('').includes('…'));
  platform.say('second line\x1b[201~');
  await bridge.until('the marked paste', () => prompts().length);
  platform.say('third line\rfourth line');
  await bridge.until('the plain paste', () => prompts().length > 1);
  expect(prompts()).toEqual(['first line\nsecond line', 'third line\nfourth line']);
});
