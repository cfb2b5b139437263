import { audit, authorOf } from '../audit/audit.ts';
import { orderJob } from '../outbox/outbox.ts';
import { inWorkspace } from './command.ts';

export const sendDiff = inWorkspace(
  (gw, message, _argument, workspace) => void orderJob(gw, { type: 'diff', workspace }, { place: message }),
);

export const sendFile = inWorkspace((gw, message, path, workspace) => {
  audit(gw, 'file.requested', { actor: authorOf(message) }, { workspace, path });
  return void orderJob(gw, { type: 'export', workspace, path }, { place: message });
});
