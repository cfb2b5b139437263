// The `allow` section of a workspace: lasting grants that are written in the config.
import * as z from 'zod/v4';

const Values = z.array(z.string().min(1)).default([]);

export const LastingGrants = z.strictObject({ commands: Values, hosts: Values, tools: Values, folders: Values });
