// Runners on other machines, behind a real sshd. The machines are namespaces, so this needs Linux.
import { canRunMachines } from '../test/support/machines/namespaces.ts';
import { crowd } from './machines/crowd.ts';
import { cardsBesideFile } from './machines/files.ts';
import { idleRunners } from './machines/idle.ts';
import { startRig } from './machines/rig.ts';
import { eachStep } from './machines/steps.ts';

const FAR_DELAY_MS = 20;

async function* joinedMachines() {
  await using rig = await startRig();
  const near = await Promise.all([1, 2, 3, 4, 5].map((number) => rig.join(`near${number}`, { workspaces: 4 })));
  const far = await rig.join('far', { workspaces: 2, delayMs: FAR_DELAY_MS });
  const links = [await rig.measureLink(near[0], 'Near machine'), await rig.measureLink(far, 'Far machine')];
  yield* rig.costOfEachLink();
  for (const link of links) yield* eachStep(rig, link);
  for (const link of links) yield* cardsBesideFile(rig, link);
  yield* crowd(rig, near, links[0].floor);
}

export default async function* benchMachines() {
  if (!canRunMachines()) return console.error('The machines group needs Linux namespaces and sshd, and was skipped.');
  yield* joinedMachines();
  yield* idleRunners();
}
