// The messages that keep the runner's config the same as the gateway's, and that add a repository as a workspace.
import * as z from 'zod/v4';
import { Done, order } from './define.ts';
import { Id, tagged } from './values.ts';

export const projectOrders = [
  order('config.follow', {
    to: 'runner',
    about:
      'Loads the config that the gateway has applied, and has pm2 bring `services` in line with it. Later orders are carried out under it.',
    params: { services: z.array(z.string()) },
    results: [Done],
  }),
  order('project.find', {
    to: 'runner',
    about:
      'Finds the repositories under `projectRoots` that match `query` and are not workspaces. Exactly one match gives `project`.',
    params: { query: z.string() },
    results: [
      tagged('projects', { matches: z.array(z.object({ path: z.string(), name: z.string() })), total: z.int() }),
      tagged('project', { path: z.string(), slug: Id, agent: Id, sandboxProblem: z.string().optional() }),
    ],
  }),
  order('project.add', {
    to: 'runner',
    about: 'Writes a repository under `projectRoots` into config.yaml as a workspace, unless it is there already.',
    params: { path: z.string(), slug: Id, agent: Id, sandbox: z.boolean().optional() },
    results: [Done],
  }),
];
