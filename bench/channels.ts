// Each step of a task on each channel, all on one bridge.
import { terminalPlatform } from '../test/conformance/drivers/terminal.ts';
import { startBridge, TENFOLD, USUAL } from './support/bridge.ts';
import { above, median, medians, repeat } from './support/figure.ts';
import { STEP_MARGIN_MS, STEP_SAMPLES, trips } from './support/floors.ts';
import { baileys, networked } from './support/platforms.ts';
import { approvedTask, exchange, stoppedTask } from './support/steps.ts';

/** Baileys takes seconds over each reply. */
const BAILEYS_SAMPLES = 5;

export default async function* benchChannels() {
  const [loopback, trip] = [await trips(0), await trips(1)];
  for (const size of [USUAL, TENFOLD]) {
    const platforms = { ...(await networked()), Terminal: terminalPlatform() };
    await using bridge = await startBridge(Object.values(platforms), { size });
    for (const [channel, platform] of Object.entries(platforms)) {
      const samples = await repeat(STEP_SAMPLES, async () => ({
        ...(await approvedTask(bridge, platform, size.answer)),
        ...(await stoppedTask(bridge, platform)),
      }));
      const floor = platform === platforms.Terminal ? loopback : trip;
      for (const [step, ms] of medians(samples))
        yield above(`${channel}, ${size.name}: ${step}`, ms, floor, STEP_MARGIN_MS);
    }
  }

  // What Baileys sends waits on purpose, at a person's pace, so only what comes in says anything.
  const phone = await baileys();
  await using bridge = await startBridge([phone]);
  const messages = await repeat(BAILEYS_SAMPLES, async () => (await exchange(bridge, phone)).message);
  yield above('Baileys: message to agent', median(messages), trip, STEP_MARGIN_MS);
  for (const [step, ms] of medians(await repeat(BAILEYS_SAMPLES, () => stoppedTask(bridge, phone))))
    yield above(`Baileys: ${step}`, ms, trip, STEP_MARGIN_MS);
}
