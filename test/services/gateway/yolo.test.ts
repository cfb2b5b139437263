import { expect, it } from 'vitest';
import { startInProcess } from '../../support/in-process.ts';

it.each([
  ['/yolo', '30 min', '**shop**.* 30 min left'],
  ['/yolo 30', 'Grant it', '**shop**.* 30 min left'],
  ['/yolo @blog 1m', 'Grant it', '**blog**.* 1 min left'],
  ['/yolo 1h @Blog', 'Grant it', '**blog**.* 60 min left'],
  ['/yolo @blog', '15 min', '**blog**.* 15 min left'],
])('%s grants with one tap', (command, label, listed) => {
  const { write, tap, lastCard } = startInProcess({ workspaces: ['shop', 'blog'] });
  write('@shop');
  write(command);
  tap(lastCard(), label);
  expect(write('/grants')).toMatch(new RegExp(listed.replaceAll('**', '\\*\\*')));
});

it('grants nothing on Cancel, or for a workspace that is not there', () => {
  const { write, tap, lastCard } = startInProcess();
  expect(write('/yolo @nope 5')).toContain('@nope');
  write('/yolo');
  tap(lastCard(), 'Cancel');
  expect(write('/grants')).toContain('There are no grants');
});
