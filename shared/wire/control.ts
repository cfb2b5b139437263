// The requests that the `caraka` command may make of a running gateway.
import * as z from 'zod/v4';
import { fact } from './define.ts';
import { Id } from './values.ts';

const from: ['control'] = ['control'];
/** The reply to a command is the text that it prints. */
const result = { text: z.string() };

export const controlRequests = [
  fact('trust', {
    from,
    about: 'Opens a trust window.',
    params: { workspace: Id, minutes: z.number().positive(), bypass: z.boolean() },
    result,
  }),
  fact('lock', {
    from,
    about: "Ends a workspace's windows, grants and consents, or all of them.",
    params: { workspace: Id.optional() },
    result,
  }),
  fact('dashboard.exposed', {
    from,
    about: 'The dashboard is about to listen on an address other than 127.0.0.1.',
    params: { host: Id, port: z.int() },
  }),
];
