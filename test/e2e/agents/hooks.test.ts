// What the user's hooks can answer, on real Claude Code with a temporary home and a scripted model.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { bash, write } from './claude.ts';
import { patiently, put } from './rig.ts';
import { startSandboxed } from './sandboxed.ts';

const hook = (command, fields = {}) => ({ hooks: [{ type: 'command', command, ...fields }] });
const say = (output) => `echo '${JSON.stringify(output)}'`;
const onCommand = (name, command, fields = {}) => hook(command, { if: `Bash(${name} *)`, ...fields });

async function start(hooks, sandbox = false) {
  const rig = await startSandboxed({
    files: { 'notes.txt': 'Notes.' },
    workspace: { sandbox },
    prepare: (home) => put(home.user, { '.claude/settings.json': { hooks } }),
  });
  const { owner } = rig.bridge;
  /** Waits for a message, and returns the text of all that the chat has shown. */
  async function shown(words) {
    const texts = () => owner.news().map(({ text }) => text);
    await patiently(rig.bridge)(words, () => texts().some((text) => text.includes(words)));
    return texts().join('\n');
  }
  const exists = (name) => existsSync(join(rig.folder, name));
  return { ...rig, owner, shown, exists, modelSaw: () => JSON.stringify(rig.model.requests) };
}

it.each([false, true])('raises a card for a read when a hook asks, with sandbox: %s', async (sandbox) => {
  const ask = say({ hookSpecificOutput: { permissionDecision: 'ask', permissionDecisionReason: 'Private notes.' } });
  const allow = say({ hookSpecificOutput: { permissionDecision: 'allow' } });
  const { run, owner, shown } = await start({ PreToolUse: [hook(allow), onCommand('cat', ask)] }, sandbox);
  await run([]);
  if (sandbox) {
    owner.say('/hooks');
    owner.tap(await owner.card('Private notes.'), 'Turn on');
    await shown('Turned on');
  }
  const { cards, outputs } = await run(['ls', 'cat notes.txt']);
  expect(cards).toEqual([expect.stringContaining('A hook says that this needs approval. Private notes.')]);
  expect(outputs).toEqual([expect.stringContaining('notes.txt'), expect.not.stringContaining('Notes.')]);
});

it('runs a hook only for the calls that match its `if` rule, and tells the model why it blocked', async () => {
  const block = (reason) => `echo ${reason} >&2; exit 2`;
  const { run, folder, modelSaw } = await start({
    PreToolUse: [onCommand('git commit', block('NoCommits')), hook(block('NoSources'), { if: 'Edit(./src/**)' })],
  });
  const writes = ['src/deep/a.ts', 'b.ts'].map((name) => write(join(folder, name)));
  const { cards } = await run(['echo $(A=1 git commit -m x)', 'git commit-graph write', ...writes]);
  expect(cards).toEqual([expect.stringContaining('commit-graph'), expect.stringContaining('b.ts')]);
  for (const reason of ['NoCommits', 'NoSources']) expect(modelSaw()).toContain(reason);
});

it('goes on after a hook that fails or times out, unless the hook is set to block then', async () => {
  const { owner, model, shown, lastRequest } = await start({
    PreToolUse: [
      onCommand('ls', 'sleep 60', { timeout: 0.2 }),
      onCommand('ls', 'exit 1'),
      onCommand('ls', 'exit 2', { async: true }),
      onCommand('cat', 'sleep 60', { timeout: 0.2, onFailure: 'block' }),
    ],
    PostToolUse: [hook('echo LintWords >&2; exit 2')],
  });
  const steps = [bash('ls -1a'), bash('cat notes.txt'), bash('pwd')];
  owner.say(`@shop ${model.script([...steps, { text: 'Over.' }]).prompt}`);
  const chat = await shown('A hook blocked');
  expect(chat.match(/took too long|exit 1 failed/g)).toHaveLength(2);
  const history = JSON.stringify(lastRequest().messages);
  for (const words of ['\\nnotes.txt', 'LintWords']) expect(history).toContain(words);
  expect(history).not.toContain('Notes.');
});

it.each(['PreToolUse', 'PostToolUse'])('ends the task when a %s hook says not to continue', async (event) => {
  const stop = onCommand('ls', say({ continue: false, stopReason: 'Out of budget.' }));
  const { owner, model, shown, run, bridge } = await start({ [event]: [stop] });
  owner.say(`@shop ${model.script([bash('ls'), bash('touch later'), { text: 'Over.' }]).prompt}`);
  await shown('A hook stopped this task. Out of budget.');
  expect((await run(['cat notes.txt'])).outputs).toEqual(['Notes.']);
  expect([...bridge.audit('request.asked'), ...bridge.audit('run.tripped')]).toEqual([]);
});

it('lets a hook block a message or add context to it, but not attach a file', async () => {
  const { owner, run, shown, modelSaw } = await start({
    UserPromptSubmit: [
      hook('if grep -q forbidden; then echo Not that word. >&2; exit 2; fi'),
      hook('echo PlainWords @notes.txt'),
      hook(say({ hookSpecificOutput: { additionalContext: 'JsonWords' } })),
    ],
  });
  owner.say('@shop a forbidden task');
  await shown('A hook blocked your message, so the agent did not get it. Not that word.');
  await run([]);
  for (const words of ['PlainWords', 'JsonWords']) expect(modelSaw()).toContain(words);
  for (const words of ['forbidden task', 'Notes.']) expect(modelSaw()).not.toContain(words);
});

it('ends a running hook at /stop, and does not send the message', async () => {
  const { owner, run, bridge, exists, modelSaw } = await start({
    UserPromptSubmit: [hook('if grep -q slow; then touch started; sleep 600; fi')],
  });
  owner.say('@shop a slow task');
  await patiently(bridge)('the hook', () => exists('started'));
  owner.say('/stop');
  await owner.sees('Stopped');
  await run([]);
  expect(modelSaw()).not.toContain('a slow task');
  expect(
    owner
      .news()
      .map(({ text }) => text)
      .join(),
  ).not.toMatch(/hook/i);
});

it('keeps a steering message from the agent when a hook blocks it', async () => {
  const { owner, model, shown, modelSaw } = await start({
    UserPromptSubmit: [hook('if grep -q forbidden; then exit 2; fi')],
  });
  owner.say(`@shop ${model.script([bash('touch made'), { text: 'Over.' }]).prompt}`);
  const card = await owner.card('touch made');
  owner.say('/steer a forbidden turn');
  await shown('Queued');
  owner.tap(card, 'Allow');
  await shown('A hook blocked your message');
  expect(modelSaw()).not.toContain('forbidden turn');
});
