// A working day from the phone, on real Claude Code with a temporary home, a made-up key and a scripted model on
// loopback. After set-up nothing is done at the desk. `SHOW_CHAT=1` prints the chat as the phone shows it.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { proposePlan, startModel } from '../../support/fakes/model.ts';
import { hasTools } from '../../support/tools.ts';
import { close, patiently, startWith } from './rig.ts';
import { offlineWithSubscription } from './subscription.ts';

const STORE_FILES = {
  '.gitignore': 'port\n',
  '.claude/skills/house-style/SKILL.md':
    '---\nname: house-style\ndescription: How features are written here\n---\nEvery price is in whole cents.\n',
  'src/cart.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.cents, 0);\n',
  'server.cjs': `require('http').createServer((_, response) => response.end('<h1>Store</h1>'))
    .listen(0, '127.0.0.1', function () { require('fs').writeFileSync('port', String(this.address().port)); });\n`,
};
const CHROMIUM_FLAGS = `--headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run${process.getuid() ? '' : ' --no-sandbox'}`;

const bash = (description, command, more) => ({ tool: 'Bash', input: { command, description, ...more } });
const OUTSIDE = { dangerouslyDisableSandbox: true };

function printChat({ tg, owner }) {
  const topicNames = new Map(tg.topics().map(({ id, name }) => [id, name]));
  for (const { thread, silent, text, buttons, file } of tg.view(owner.chat)) {
    const labels = buttons.map((button) => `[${button.text}]`).join(' ');
    const heading = `── ${topicNames.get(thread) ?? 'main view'}${silent ? '' : ' 🔔'}`;
    console.log([heading, text, file && '(a file)', labels].filter(Boolean).join('\n'));
  }
}

it.runIf(hasTools('bwrap', 'socat', 'chromium'))('lives a day with no command at the desk', async () => {
  const model = await startModel();
  let store;
  const bridge = await startWith(
    [{ slug: 'blog', agent: 'claude-code' }],
    offlineWithSubscription(model),
    (home) => {
      store = home.makeWorkspace('store', STORE_FILES);
    },
    { projectRoots: ['~/../work'] },
  );
  onTestFinished(async () => {
    if (process.env.SHOW_CHAT) printChat(bridge);
    await close(bridge);
    await model.close();
  });
  const git = (...args) => execFileSync('git', args, { cwd: store, env: bridge.home.env, encoding: 'utf8' }).trim();
  const script = (...replies) => model.script(replies).prompt;
  const write = (path, content) => ({ tool: 'Write', input: { file_path: join(store, path), content } });
  const readCart = { tool: 'Read', input: { file_path: join(store, 'src/cart.js') } };
  /** Writes outside any topic, and returns the person, who follows the reply into its topic. */
  function fromMainView(text) {
    const person = bridge.person();
    person.say(text);
    return person;
  }

  // Add a repository.
  const adding = fromMainView('/ws add store');
  adding.tap(await adding.card('store'), /with the sandbox/i);
  await adding.sees('@store');

  // Plan and build a feature, with one of the repository's skills.
  const coupon = 'export const withCoupon = (cents, percent) => Math.round(cents * (1 - percent / 100));\n';
  const feature = fromMainView(
    `/plan @store Add coupons to the cart ${script(
      { text: "I'll look at the cart code first.", ...readCart },
      { tool: 'Skill', input: { skill: 'house-style' } },
      ...proposePlan('# Coupons\n1. Add `src/coupon.js`, in whole cents\n2. Commit it'),
      { text: 'Now the code.', ...write('src/coupon.js', coupon) },
      bash('Commit the feature', 'git add -A && git commit -qm "Add coupons"'),
      { text: 'Coupons work now, in whole cents.' },
    )}`,
  );
  feature.tap(await feature.card('Go ahead with this plan?'), /^Approve$/);
  expect((await feature.sees('Coupons work now')).text).toMatch(/^Coupons work now.*look at the cart code/s);
  expect(JSON.stringify(model.requests)).toContain('Every price is in whole cents.');
  await feature.sees('1 file changed');

  // Start a server, and get a screenshot.
  const takeScreenshot = `until [ -s port ]; do sleep 0.1; done; chromium ${CHROMIUM_FLAGS} --screenshot=shot.png http://127.0.0.1:$(cat port)`;
  feature.say(
    `Start it and show me the page ${script(
      bash('Start the dev server', 'node server.cjs', { ...OUTSIDE, run_in_background: true }),
      bash('Take a screenshot of the page', takeScreenshot, OUTSIDE),
      { text: 'The server is up, and this is the page.\n\nMEDIA: shot.png' },
    )}`,
  );
  feature.tap(await feature.card('node server.cjs'), /^Allow$/);
  feature.tap(await feature.card('--screenshot'), /^Allow$/);
  feature.tap(await feature.card('shot.png'), 'Send');
  const { file } = await bridge.until('the screenshot', () => feature.news().find((message) => message.file));
  expect(file.bytes.subarray(1, 4).toString()).toBe('PNG');

  // Open five more topics. The last one is a mistake.
  for (const subject of ['tax', 'shipping', 'currencies', 'returns'])
    await fromMainView(
      `@store How do we handle ${subject}? ${script({ text: `There is no code for ${subject} yet.` })}`,
    ).sees(`for ${subject} yet`);
  const mistake = fromMainView(
    `@store Simplify the cart ${script(readCart, write('src/cart.js', 'export const total = () => 0;\n'), { text: 'The cart is simpler now.' })}`,
  );
  const evidence = await mistake.card('1 file changed');

  // Hit the usage limit, with a task waiting in another workspace.
  model.force({ status: 429, limit: { status: 'rejected', resetsAt: Date.now() + 3600_000 } });
  const post = fromMainView(
    `@blog Announce the coupons ${script(bash('Publish the post', 'git push'), { text: 'The post is not published.' })}`,
  );
  await post.card('reached its usage limit');

  // Come back, and read the overview.
  const back = fromMainView('/status');
  const overview = await back.card('Not finished');
  expect(overview.text).toMatch(/Announce the coupons.*paused.*Add coupons.*Start the dev server.*usage limit/s);
  model.force();
  back.tap(overview, 'Announce the coupons');
  back.tap(await back.card('reached its usage limit'), 'Try now');
  await post.card('git push');
  post.say('not yet, I want to read it first');
  post.tap(await post.card('still waiting'), 'Reject with this');
  await patiently(bridge)('the note to reach the model', () =>
    JSON.stringify(model.requests).includes('read it first'),
  );
  await bridge.settled();

  // Review the mistake, and undo it.
  mistake.mark();
  mistake.tap(evidence, 'Diff');
  await mistake.sees('+export const total = () => 0;');
  mistake.say('/undo');
  mistake.tap(await mistake.card('src/cart.js'), 'Undo');
  await bridge.until('the undo', () => readFileSync(join(store, 'src/cart.js'), 'utf8') === STORE_FILES['src/cart.js']);

  // Keep a fork as a branch.
  const fork = fromMainView(
    `/fork @store Try a dark theme ${script(
      bash(
        'Add the theme',
        'echo "body { background: black }" > dark.css && git add -A && git commit -qm "Add a dark theme"',
      ),
      { text: 'The dark theme is in dark.css.' },
    )}`,
  );
  fork.tap(await fork.card('Merge this into'), 'Keep as a branch');
  await fork.sees('caraka/add-a-dark-theme');
  const shownTexts = () => bridge.tg.view(bridge.owner.chat).map(({ text }) => text);
  await bridge.until('the evidence line to outlast its fork', () =>
    shownTexts().some((text) => /^📊 1 file changed.*This fork has ended/s.test(text)),
  );
  expect(git('log', '--format=%s', 'caraka/add-a-dark-theme')).toBe('Add a dark theme\nAdd coupons\nStart');
  expect(existsSync(join(store, 'dark.css'))).toBe(false);

  // The server has outlived all of this.
  const page = await fetch(`http://127.0.0.1:${readFileSync(join(store, 'port'), 'utf8')}`);
  expect(await page.text()).toContain('Store');
  expect(bridge.audit('error')).toEqual([]);
});
