import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../../support/bridge.ts';
import { startTiten } from '../../support/fakes/titen.ts';
import { note } from './talk.ts';

it('erases other items from Titen while it fails to erase one, and that one once it can', async () => {
  const titen = await startTiten();
  onTestFinished(() => titen.close());
  const config = { memory: { provider: 'titen', endpoint: titen.url } };
  const bridge = await startBridge({ topics: false, config, env: { CARAKA_TITEN_API_KEY: titen.key } });
  onTestFinished(() => bridge.close());
  await note(bridge.owner, 'Staging listens on 5433');
  await note(bridge.owner, 'Lunch is at noon');
  const copied = () => bridge.db().prepare("SELECT id, remote FROM memories WHERE remote != '' ORDER BY id").all();
  await bridge.until('both notes to be in Titen', () => copied().length === 2);
  const [stuck, other] = copied();

  titen.fault = (path) => (path.endsWith(stuck.remote) ? 409 : undefined);
  bridge.owner.say(`/forget ${stuck.id} ${other.id}`);
  await bridge.until('the other item to be erased', () => !titen.observations.has(other.remote));
  expect([...titen.observations.keys()]).toEqual([stuck.remote]);

  titen.fault = undefined;
  await bridge.until('the first item to be erased', () => !titen.observations.size);
});
