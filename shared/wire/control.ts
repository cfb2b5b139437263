// The requests that the `caraka` command may make of a running gateway.
import * as z from 'zod/v4';
import { Invitee } from '../config/additions.ts';
import { SafetyNumber } from './channel.ts';
import { fact } from './define.ts';
import { Id } from './values.ts';

const fromControl: ['control'] = ['control'];
/** The gateway's reply holds the text for the `caraka` command to print. */
const textToPrintReply = { text: z.string() };

export const controlRequests = [
  fact('trust', {
    from: fromControl,
    about: 'Makes a timed grant.',
    params: { workspace: Id, minutes: z.number().positive(), bypass: z.boolean() },
    result: textToPrintReply,
  }),
  fact('lock', {
    from: fromControl,
    about: "Ends or suspends a workspace's grants, or every workspace's.",
    params: { workspace: Id.optional() },
    result: textToPrintReply,
  }),
  fact('invitation.open', {
    from: fromControl,
    about: 'Opens an invitation with this code, in place of any earlier one for that name.',
    params: { invitee: Invitee, code: Id },
  }),
  fact('invitation.cancel', {
    from: fromControl,
    about: 'Cancels the invitation for that name, and withdraws its card.',
    params: { name: Id },
  }),
  fact('identity.confirm', {
    from: fromControl,
    about: "Confirms an account's new safety number. It is refused if the number has changed again.",
    params: { channel: Id, user: Id, safetyNumber: SafetyNumber },
  }),
  fact('dashboard.exposed', {
    from: fromControl,
    about: 'The dashboard is about to listen on an address other than 127.0.0.1.',
    params: { host: Id, port: z.int() },
  }),
];
