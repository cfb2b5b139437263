import { Invitee } from '../config/additions.ts';
import type { Row } from './rows.ts';

/** Whom a row of `invitations` is for. */
export const inviteeOf = ({ name, role, workspaces }: Row<'invitations'>) =>
  Invitee.parse({ name, role: role ?? undefined, workspaces: workspaces ? JSON.parse(workspaces) : undefined });
