import { expect, it } from 'vitest';
import { startInProcess } from '../../support/in-process.ts';

function cardFor(entries) {
  const { write, settle, ordersOf, lastCard } = startInProcess();
  write('/file x');
  settle(ordersOf('export')[0], { type: 'entries', total: entries.paths.length, ...entries });
  return lastCard();
}

it('gives the whole path of an entry that has no button, since its name alone may lead elsewhere', () => {
  const paths = Array.from({ length: 15 }, (_, n) => `dist/${n}.js`);
  expect(cardFor({ folder: 'dist', paths }).text).toContain('`dist/14.js`');
});

it('labels every entry, and keeps the end of a long path', () => {
  const deepFolder = 'packages/storefront/src/components/checkout/steps/payment';
  const { buttons } = cardFor({ paths: [' ', `${deepFolder}/new/cart.js`, `${deepFolder}/old/cart.js`] });
  expect(buttons.map(({ label }) => label)).toEqual([
    '" "',
    expect.stringMatching(/^….*new\/cart\.js$/),
    expect.stringMatching(/^….*old\/cart\.js$/),
  ]);
});

it.each([
  ['/file @blog src/cart.js', { workspace: 'blog', path: 'src/cart.js' }],
  ['/file @types', { workspace: 'shop', path: '@types' }],
  ['/file @blog/index.js', { workspace: 'shop', path: '@blog/index.js' }],
])('takes only the name of a workspace for one in %s', (command, order) => {
  const { write, ordersOf } = startInProcess({ workspaces: ['shop', 'blog'] });
  write('@shop');
  write(command);
  expect(ordersOf('export')).toMatchObject([order]);
});
