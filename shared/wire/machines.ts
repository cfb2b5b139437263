// The messages about joined machines.
import * as z from 'zod/v4';
import { MachineName, PresetId, Workspace } from '../config/schema.ts';
import { fact, query } from './define.ts';

const MAX_WORKSPACES = 200;
const MAX_AGENTS = 200;

/** What a machine has to offer. It holds no rights: those are the gateway's to give. */
export const Announcement = z.object({
  workspaces: z
    .array(
      z.object({
        slug: Workspace.shape.slug,
        path: z.string().min(1).max(4096),
        agent: PresetId,
        driver: Workspace.shape.driver,
        sandbox: Workspace.shape.sandbox,
      }),
    )
    .max(MAX_WORKSPACES)
    .refine((workspaces) => new Set(workspaces.map(({ slug }) => slug.toLowerCase())).size === workspaces.length),
  /** The presets that the machine has, and whether each one's agent is installed there. */
  agents: z.array(z.object({ id: PresetId, name: z.string().max(100), isInstalled: z.boolean() })).max(MAX_AGENTS),
  /** The machine's user's home folder, for which `~` stands in the folders that a workspace may read. */
  homeFolder: z.string().max(4096),
  hasProjectRoots: z.boolean(),
  /** The time limit of a turn there. */
  runMinutes: z.number(),
});
export type Announcement = z.infer<typeof Announcement>;

export const machineRequests = [
  fact('machine.announced', {
    from: ['runner'],
    about:
      'All that a joined machine offers, after each `welcome` and each change of its config. A workspace whose slug is taken is not served until the machine renames it as `renames` says.',
    params: Announcement.shape,
    result: { renames: z.array(z.object({ from: Workspace.shape.slug, to: Workspace.shape.slug })) },
  }),
  fact('machine.removed', {
    from: ['control'],
    about: "The machine's enrolment was deleted. Ends its connection, its tasks and its grants.",
    params: { machine: MachineName },
  }),
  query('machines', {
    from: ['control'],
    about: 'Lists the joined machines, with the slugs of their workspaces.',
    params: {},
    result: {
      machines: z.array(
        z.object({
          name: MachineName,
          isOnline: z.boolean(),
          /** When it was last heard from. Absent while it is online, and if it has never connected. */
          offlineSince: z.number().optional(),
          workspaces: z.array(z.string()),
        }),
      ),
    },
  }),
];
