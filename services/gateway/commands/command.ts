import type { Gateway } from '../gateway.ts';
import { askForWorkspace } from '../intake/confirm.ts';
import type { Incoming } from '../intake/message.ts';
import { workspaceAt } from '../sessions/find.ts';

/** Returns the reply, unless it has seen to one itself. */
export type Handler = (gw: Gateway, message: Incoming, argument: string) => string | undefined;

/** For a command about a workspace. Where none is picked it asks, and the command runs once there is one. */
export const inWorkspace =
  (handler: (gw: Gateway, message: Incoming, argument: string, workspace: string) => string | undefined): Handler =>
  (gw, message, argument) => {
    const workspace = workspaceAt(gw, message);
    return workspace ? handler(gw, message, argument, workspace) : void askForWorkspace(gw, message);
  };
