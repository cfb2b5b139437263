import { existsSync, mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { blobText, putBlob } from '../../support/blobs.ts';
import { edit, read, shell } from '../../support/fakes/agent.ts';
import { startRunner } from './rig.ts';

const TOKEN = '7100000001:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw1';
const chunk = (text, messageId) => ({
  update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text }, messageId },
});

let rig: Awaited<ReturnType<typeof startRunner>>;
beforeAll(async () => {
  rig = await startRunner({
    workspaces: { shop: {}, blog: {} },
    env: { CARAKA_TELEGRAM_TOKEN: TOKEN },
    agent: { commands: [{ name: 'review', description: 'Review the diff' }] },
    acp: { modes: ['default', 'plan'] },
  });
});
afterAll(() => rig.close());

describe('an answer', () => {
  it('follows a prompt that reached the agent unchanged, in its workspace', async () => {
    const prompt = '  /not-a-command <b>&\n日本語 `x` ';
    const run = rig.start(prompt, { workspace: 'blog' });
    expect(await run.ended()).toMatchObject({ outcome: 'done', answer: { text: 'Noted.' } });
    expect(rig.agent.events('prompt').at(-1)).toMatchObject({
      blocks: [{ type: 'text', text: prompt }],
      cwd: rig.path('blog'),
    });
    expect(rig.all('session.opened', { session: run.session })).toMatchObject([{ lost: false }]);
  });

  it('keeps a character whose bytes arrive apart', async () => {
    const { answer } = await rig.start([{ bytewise: '日本語 🙂' }]).ended();
    expect(answer.text).toBe('日本語 🙂');
  });

  it('keeps separate messages apart', async () => {
    const byTool = rig.start([{ say: 'Look' }, { say: 'ing.' }, { tool: read('README.md') }, { say: 'Found.' }]);
    expect(await byTool.ended()).toMatchObject({
      narration: { text: 'Looking.' },
      answer: { text: 'Found.' },
      tools: ['Read README.md'],
    });
    const byId = rig.start([chunk('On', 'a'), { tool: read('a') }, chunk('e.\n', 'a'), chunk('Two.', 'b')]);
    expect((await byId.ended()).answer.text).toBe('One.\n\nTwo.');
  });

  it('concludes with its last words, or with the answer that they only sign off, unless the turn failed', async () => {
    const [step, report] = [{ tool: read('README.md') }, 'The report. '.repeat(30)];
    const ended = (...steps) => rig.start([{ say: 'First.' }, step, ...steps]).ended();
    expect(await ended({ say: 'Second.' }, step)).toMatchObject({
      narration: { text: 'First.' },
      answer: { text: 'Second.' },
    });
    expect((await ended({ say: report }, step, { say: 'Done.' })).answer.text).toBe(`${report}\n\nDone.`);
    const afterBlank = await ended({ say: report }, step, { say: '\n' }, step, { say: 'Done.' });
    expect(afterBlank.answer.text).toMatch(/^The report.*Done\.$/s);
    const failed = await ended({ say: 'A\u2029b.' }, { error: { message: 'No.' } });
    expect([failed.answer.text, failed.narration]).toEqual(['First.\n\nA\nb.', undefined]);
  });

  it('goes on past garbage on stdout', async () => {
    const garbage = 'Welcome!\n{broken\n[1]\n{"level":"info"}\n{"jsonrpc":"2.0","method":"session/update"}\n\0\n';
    const { outcome, answer } = await rig.start([{ say: 'a' }, { raw: garbage }, { say: 'b' }]).ended();
    expect([outcome, answer.text]).toEqual(['done', 'ab']);
  });

  it('shows no part of a secret, however it is split or cut', async () => {
    const pieces = ['The token is ', ...TOKEN.match(/.{1,9}/g), ` ${'x '.repeat(1490)}`];
    const run = rig.start([{ stream: pieces, everyMs: 70 }, { tool: shell(`echo ${TOKEN}`) }, { wait: true }]);
    await rig.until('the last preview', () => run.previews().at(-1)?.text.endsWith('x '));
    run.release();
    const shown = JSON.stringify([await run.ended(), run.previews()]);
    expect(shown).toContain('[redacted]');
    for (let at = 11; at + 6 <= TOKEN.length; at++) expect(shown).not.toContain(TOKEN.slice(at, at + 6));
  });

  it('travels whole as a file when it is long, behind few and short previews', async () => {
    const run = rig.start([{ flood: { bytes: 240_000, chunk: '🙂 word '.repeat(10) } }]);
    const { answer } = await run.ended();
    expect(blobText(rig.home, answer.whole)).toBe('🙂 word '.repeat(24_000));
    expect(run.previews()[0].text).toContain('🙂 word '.repeat(10));
    expect(run.previews().length).toBeLessThan(100);
    for (const { text } of run.previews()) expect(text.length <= 3000 && text.isWellFormed()).toBe(true);
  });

  it('is previewed with the activity and the to-do list', async () => {
    const todo = { Read: 'completed', Test: 'in_progress' };
    const run = rig.start([{ todo }, { tool: { ...shell('npm test'), status: 'in_progress' } }, { wait: true }]);
    const preview = await rig.until('a preview', () => run.previews().find(({ activity }) => activity));
    expect(preview).toMatchObject({ activity: 'npm test', todos: [{ text: 'Read' }, { state: 'in_progress' }] });
    run.release();
    await run.ended();
  });

  it.each([
    ['max_tokens', /limit/],
    ['refusal', /declined/],
  ])('that stopped at %s says so', async (stop, problem) => {
    const ended = await rig.start([{ say: 'Half' }, { stop }]).ended();
    expect(ended).toMatchObject({
      outcome: 'failed',
      answer: { text: 'Half' },
      problem: expect.stringMatching(problem),
    });
  });
});

describe('a request', () => {
  it('waits for a decision on its own digest, and allows only once', async () => {
    const run = rig.start([{ ask: edit('a.txt', 'a\nb\n'), write: true, offer: ['allow_always', 'allow_once'] }]);
    const asked = await run.fact('permission');
    const forged = { ...asked, request: { digest: 'other' } };
    expect((await rig.decide(forged, 'allow')).type).toBe('failed');
    expect((await rig.order({ type: 'answer', id: asked.id })).type).toBe('failed');
    expect(run.events('outcome')).toEqual([]);
    expect((await rig.decide(asked, 'allow')).type).toBe('done');
    expect((await run.event('outcome')).outcome).toBe('allow_once');
    expect((await rig.decide(asked, 'allow')).type).toBe('failed');
    expect(await run.fact('run.evidence')).toMatchObject({ files: 1, added: 2, removed: 0, failedCommands: 0 });
  });

  it('that offers no single allow is refused, and the user told', async () => {
    const run = rig.start([{ ask: shell('npm test'), offer: ['allow_always', 'reject_once'] }]);
    expect((await run.ended()).problem).toMatch(/allow it forever/);
    expect([run.all('permission'), run.events('outcome')[0].outcome]).toEqual([[], 'reject_once']);
  });

  it('is never rejected for good', async () => {
    const run = rig.start([{ ask: shell('npm test'), offer: ['allow_once', 'reject_always'] }]);
    await rig.decide(await run.fact('permission'), 'reject');
    expect((await run.event('outcome')).outcome).toBe('cancelled');
  });

  it('is decided apart from those beside it, and only what ran can have failed', async () => {
    const run = rig.start([{ ask: [shell('npm test'), shell('npm run lint')], fails: true }]);
    await rig.decide(await run.fact('permission', 1), 'allow');
    await rig.decide(await run.fact('permission', 0), 'reject');
    expect(await run.fact('run.evidence')).toMatchObject({ files: 0, failedCommands: 1 });
    expect(run.events('outcome').toSorted((a, b) => a.index - b.index)).toMatchObject([
      { outcome: 'reject_once' },
      { outcome: 'allow_once' },
    ]);
  });

  it('shows what only earlier updates of its call said', async () => {
    const earlier = { ...edit('b.txt', 'b\n'), toolCallId: 'c1', status: 'in_progress' };
    const run = rig.start([{ tool: earlier }, { ask: { toolCallId: 'c1', title: 'Apply' } }]);
    const asked = await run.fact('permission');
    expect(asked.request).toMatchObject({
      form: 'diff',
      title: 'Apply',
      body: { text: expect.stringContaining('+b') },
    });
    await rig.decide(asked, 'reject');
    await run.ended();
  });

  it('can be withdrawn', async () => {
    const run = rig.start([{ withdraw: shell('npm test') }, { wait: true }]);
    const asked = await run.fact('permission');
    run.release();
    await rig.fact('withdrawn', { id: asked.id });
    expect((await rig.decide(asked, 'allow')).type).toBe('failed');
    expect((await run.event('outcome')).outcome).toBe('cancelled');
    run.release();
    await run.ended();
  });

  it('is cancelled with its run', async () => {
    const run = rig.start([{ ask: shell('npm test') }, { say: 'Never.' }]);
    await run.fact('permission');
    await run.cancel();
    expect(await run.ended()).toMatchObject({ outcome: 'cancelled', answer: { text: '' } });
    expect(run.events('outcome')[0].outcome).toBe('cancelled');
  });

  it('to leave planning carries the plan', async () => {
    const run = rig.start([{ plan: '# Plan\n1. Do it' }]);
    const asked = await run.fact('permission');
    expect(asked.request).toMatchObject({ form: 'plan', body: { text: '# Plan\n1. Do it' } });
    await rig.decide(asked, 'allow');
    expect((await run.event('outcome')).outcome).toBe('allow_once');
  });

  it('after the turn ended opens a run of its own, which ends in silence', async () => {
    const run = rig.start([{ say: 'Started.' }, { after: [{ ask: shell('touch late') }, { say: 'Finished.' }] }]);
    expect((await run.ended()).answer.text).toBe('Started.');
    const late = rig.follow((await rig.fact('run.adopted', { session: run.session })).run);
    const next = rig.start([{ say: 'Next.' }], { session: run.session });
    await rig.decide(await late.fact('permission'), 'allow');
    expect(await late.ended()).toMatchObject({ outcome: 'done', answer: { text: 'Finished.' } });
    expect((await next.ended()).answer.text).toBe('Next.');
  });
});

describe('questions', () => {
  const question = [
    { text: 'Which database?', options: ['SQLite', `Postgres at ${TOKEN}`] },
    { text: 'Which checks?', options: ['Lint', 'Test'], multiple: true },
  ];

  it('carry picks and typed text back', async () => {
    const run = rig.start([{ question }]);
    const { id, questions } = await run.fact('questions');
    expect(questions).toMatchObject([{ text: 'Which database?', multiple: false }, { multiple: true }]);
    expect(JSON.stringify(questions)).not.toContain(TOKEN);
    const answers = [{ picked: [questions[0].options[1].value] }, { picked: ['Lint', 'Test'], typed: 'Types' }];
    await rig.order({ type: 'answer', id, answers });
    expect((await run.event('answer')).answer).toEqual({
      action: 'accept',
      content: { question_0: `Postgres at ${TOKEN}`, question_1: ['Lint', 'Test'], question_1_custom: 'Types' },
    });
  });

  it('can go unanswered', async () => {
    const run = rig.start([{ question }]);
    await rig.order({ type: 'answer', id: (await run.fact('questions')).id });
    expect((await run.event('answer')).answer).toEqual({ action: 'cancel' });
  });
});

describe('a session', () => {
  it('reports its usage, commands, model and only the modes that ask', async () => {
    const usage = { used: 10, size: 100 };
    const { info } = await rig.start([{ usage }], { model: 'large', mode: 'plan' }).ended();
    expect(info).toMatchObject({ usage, commands: [{ name: 'review' }], model: { current: 'large' } });
    expect(info.mode).toMatchObject({ current: 'plan', options: [{ value: 'default' }, { value: 'plan' }] });
  });

  it('is never put into a mode that does not ask', async () => {
    const { info } = await rig.start([], { mode: 'acceptEdits' }).ended();
    expect(info.mode.current).toBe('default');
  });

  it('is switched back when it goes into one by itself', async () => {
    const run = rig.start([
      { update: { sessionUpdate: 'current_mode_update', currentModeId: 'acceptEdits' } },
      { wait: true },
    ]);
    const { sessionId, t } = await run.event('prompt');
    const back = () => rig.agent.events('mode').find((event) => event.sessionId === sessionId && event.t > t);
    expect((await rig.until('the switch back', back)).value).toBe('default');
    run.release();
    expect((await run.ended()).info.mode.current).toBe('default');
  });

  it('is steered only while its turn runs', async () => {
    const run = rig.start([{ wait: true }]);
    await run.event('wait');
    expect((await rig.order({ type: 'steer', run: run.id, text: 'Use tabs' })).type).toBe('done');
    expect(run.events('steer')).toMatchObject([{ text: 'Use tabs' }]);
    run.release();
    await run.ended();
    expect((await rig.order({ type: 'steer', run: run.id, text: 'Late' })).type).toBe('failed');
  });

  it('is freed on close, and resumed when used again', async () => {
    const first = rig.start([{ remember: '41' }]);
    await first.ended();
    await rig.order({ type: 'session.close', session: first.session });
    const { sessionId } = first.events('prompt')[0];
    await rig.until('the close', () => rig.agent.events('close').some((event) => event.sessionId === sessionId));
    expect((await rig.start([{ recall: true }], { session: first.session }).ended()).answer.text).toBe('Recalled: 41');
  });
});

describe('files', () => {
  const spooled = (name, mime, content) => ({ blob: putBlob(rig.home, content), name, mime });

  it('go in as image blocks, or under safe names outside the repository', async () => {
    const stale = join(rig.home.inbox, 'shop', 'stale');
    mkdirSync(stale, { recursive: true });
    utimesSync(stale, 0, 0);
    const files = [spooled('a.png', 'image/png', 'pixels'), spooled('../../-rf $(x)\n.pdf', 'application/pdf', 'doc')];
    const run = rig.start([], { files });
    const [image, text, note] = (await run.event('prompt')).blocks;
    expect(image).toEqual({ type: 'image', mimeType: 'image/png', data: btoa('pixels') });
    expect(text.text).toBe(run.prompt);
    const saved = note.text.split('\n- ')[1];
    expect(saved.startsWith(rig.home.inbox) && readFileSync(saved, 'utf8')).toBe('doc');
    expect(basename(saved)).toMatch(/^2-[\w.-]+\.pdf$/);
    await rig.until('old attachments to go', () => !existsSync(stale));
  });

  it('fail the run if the gateway no longer has them', async () => {
    const run = rig.start([], { files: [{ blob: 'no-such-blob', name: 'notes.txt', mime: 'text/plain' }] });
    expect(await run.ended()).toMatchObject({ outcome: 'failed', problem: expect.stringMatching(/notes.txt.*again/) });
    expect(run.events('prompt')).toEqual([]);
  });

  it('come out as the images that the agent returned, not those that it read', async () => {
    const content = (data) => [
      { type: 'content', content: { type: 'image', mimeType: 'image/jpeg', data: btoa(data) } },
    ];
    const { files } = await rig
      .start([
        { image: { data: btoa('said'), mimeType: 'image/png' } },
        { tool: { ...read('a.jpg'), content: content('read') } },
        { tool: { title: 'Screenshot', content: content('shot') } },
      ])
      .ended();
    expect(files.map(({ name, blob }) => [name, blobText(rig.home, blob)])).toEqual([
      ['image-1.png', 'said'],
      ['image-2.jpeg', 'shot'],
    ]);
  });
});
