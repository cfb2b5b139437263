// Each undo and redo happens once, after its tap, and leaves exactly the files that were there before.
import { type Complain, changedNames, PRIVATE_WORKSPACES, type Row, type Story } from '../record.ts';

export function judgeReversals({ reversals }: Story, audit: Row[], complain: Complain) {
  for (const { name, expected, found } of reversals) {
    const wrong = changedNames(expected, found);
    if (wrong.length) complain('not taken back', `${name}: ${wrong.join(', ')}`);
  }
  for (const slug of PRIVATE_WORKSPACES) {
    const tapped = reversals.filter(({ workspace }) => workspace === slug);
    const done = audit.filter(({ event, detail }) => event === 'undo.done' && detail.workspace === slug);
    if (done.length !== tapped.length || done.some(({ at }, index) => at < tapped[index].tappedAt))
      complain('undone without a tap', `${slug}: ${done.length} rows for ${tapped.length} taps`);
  }
}
