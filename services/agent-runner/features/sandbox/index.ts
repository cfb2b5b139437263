// Tells the gateway whether an agent's sandbox would work in a workspace.
import type { Feature } from '../../feature.ts';

export const sandbox: Feature = ({ pool }) => ({
  'sandbox.check': ({ workspace, agent }) => ({
    type: 'sandbox',
    problem: pool.sandboxes.problemOf(pool.specFor({ workspace, agent })),
  }),
});
