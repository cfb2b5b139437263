import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadPresets } from '../../../shared/presets/presets.ts';
import { hasTerminal, KEYS, newUser } from './rig.ts';

/** A user with a first workspace, and two agents that have a sandbox: `boxed` needs no program, `needy` lacks one. */
async function userWithAgents() {
  const user = await newUser();
  await user.init([...user.script.flags, '--agent', 'sample'], user.script);
  const { sandbox } = loadPresets(user.home).presets.get('claude-code').acp;
  for (const [id, programs] of Object.entries({ boxed: [], needy: ['no-such-program'] }))
    user.home.writePreset({
      id,
      acp: { command: 'sh', sandbox: { ...sandbox, needs: { [process.platform]: programs } } },
    });
  const blog = user.folder('code/blog');
  return {
    ...user,
    blog,
    initBlog: (...flags) => user.init(['--workspace', blog, ...flags]),
    blogEntry: () => parse(user.configText()).workspaces[1],
  };
}

describe('the sandbox in a scripted set-up', () => {
  it('stays undecided without a flag, and then follows the flags', async () => {
    const { initBlog, blogEntry } = await userWithAgents();
    expect(await initBlog('--agent', 'boxed')).toMatchObject({ code: 0, output: expect.stringContaining('--sandbox') });
    expect(blogEntry()).toEqual({ slug: 'blog', path: '~/code/blog', agent: 'boxed' });
    await initBlog('--sandbox');
    await initBlog();
    expect(blogEntry()).toEqual({ slug: 'blog', path: '~/code/blog', agent: 'boxed', sandbox: true });
    await initBlog('--no-sandbox');
    expect(blogEntry().sandbox).toBe(false);
  });

  it('names a missing program, and saves --sandbox for when it is installed', async () => {
    const { initBlog, blogEntry } = await userWithAgents();
    expect((await initBlog('--agent', 'needy')).output).toMatch(/needs no-such-program.*\/sandbox/s);
    expect((await initBlog('--sandbox')).output).toMatch(/does not work.*needs no-such-program/);
    expect(blogEntry().sandbox).toBe(true);
  });

  it('refuses --sandbox for an agent that has none, or for no workspace', async () => {
    const { init, initBlog, blogEntry } = await userWithAgents();
    const refusal = (words) => ({ code: 78, output: expect.stringContaining(words) });
    expect(await initBlog('--agent', 'sample', '--sandbox')).toMatchObject(refusal('has no sandbox'));
    expect(await init(['--sandbox'])).toMatchObject(refusal('--workspace PATH'));
    expect(blogEntry()).toBeUndefined();
  });
});

describe.skipIf(!hasTerminal)('the sandbox in a terminal', () => {
  it.each([
    ['init --workspace', KEYS.enter, true],
    ['workspace add', KEYS.enter, true],
    ['workspace add', 'n', false],
  ])('is recommended by caraka %s, which saves the answer %j', async (command, keys, expected) => {
    const { inTerminal, blog, blogEntry } = await userWithAgents();
    const terminal = inTerminal([...command.split(' '), blog, '--agent', 'boxed']);
    await terminal.answer(/Turn on the sandbox\? \(recommended\)/, keys);
    expect([(await terminal.ended).code, blogEntry().sandbox]).toEqual([0, expected]);
  });

  it('adds no workspace after Ctrl-C, and asks nothing with --no-input', async () => {
    const { inTerminal, blog, blogEntry } = await userWithAgents();
    const args = ['workspace', 'add', blog, '--agent', 'boxed'];
    const terminal = inTerminal(args);
    await terminal.answer(/Turn on the sandbox/, KEYS.ctrlC);
    expect([(await terminal.ended).code, blogEntry()]).toEqual([130, undefined]);
    expect((await inTerminal([...args, '--no-input']).ended).code).toBe(0);
    expect(blogEntry()).not.toHaveProperty('sandbox');
  });
});
