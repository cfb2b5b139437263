import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';

it('walks from /file through the folders to a file', async () => {
  const many = Object.fromEntries(Array.from({ length: 70 }, (_, index) => [`src/f${100 + index}.js`, 'x']));
  const bridge = await startBridge({ workspaces: [{ slug: 'shop', files: { ...many, 'src/cart.js': 'total()' } }] });
  onTestFinished(() => bridge.close());
  const { owner } = bridge;
  owner.say('/file');
  owner.tap(await owner.card('shop has 1 item'), 'src/');
  const folder = await owner.card('shop/src has 71 items');
  expect(folder.text).toMatch(/src\/f113\.js, .*f158\.js, …$/);
  expect(folder.buttons.at(-1).text).toContain('Up');
  owner.tap(folder, 'cart.js');
  await bridge.until('the file', () => owner.news().find(({ file }) => `${file?.bytes}` === 'total()'));
});
