// What the tests of real Claude Code in its sandbox share: a bridge, and a user who rejects cards.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startBridge } from '../../support/bridge.ts';
import { startModel } from '../../support/fakes/model.ts';
import { listen } from '../../support/listen.ts';
import { bash, offline } from './claude.ts';
import { AGENTS } from './install.ts';
import { close, patiently } from './rig.ts';

/** A loopback server that serves `files` by path, and records every request. */
export async function startServer(files = {}) {
  const requests = [];
  const server = await listen(
    createServer(({ url }, response) => {
      requests.push(url);
      response.writeHead(url in files ? 200 : 404).end(files[url]);
    }),
  );
  onTestFinished(server.close);
  return { url: server.url, requests };
}

/** `prepare` gets the home and the first workspace's folder before the bridge starts. */
export async function startSandboxed({ files, env, workspace, prepare } = {}) {
  const model = await startModel();
  const bridge = await startBridge({
    workspaces: [{ slug: 'shop', agent: 'claude-code', sandbox: true, files, ...workspace }, 'other'],
    env: { ...offline(model), ...env },
    prepare(home) {
      symlinkSync(AGENTS, home.agents);
      prepare?.(home, join(home.base, 'work', 'shop'));
    },
  });
  onTestFinished(async () => {
    await close(bridge);
    await model.close();
  });
  const { owner } = bridge;
  const folder = bridge.workspaces[0].path;
  const lastRequest = () => model.requests.findLast(({ tools }) => tools?.length);
  let taskCount = 0;

  /** Runs a task of commands or tool calls. Returns what each gave the model, and the text of each card. */
  async function run(steps, { allowedHost, allowedText, prefix = owner.thread ? '' : '@shop' } = {}) {
    const answer = `Task ${++taskCount} is over.`;
    const calls = steps.map((step) => (typeof step === 'string' ? bash(step) : step));
    owner.say(`${prefix} ${model.script([...calls, { text: answer }]).prompt}`.trim());
    const cardsById = new Map();
    await patiently(bridge)(answer, () => {
      for (const message of owner.news()) {
        if (cardsById.has(message.id) || !message.buttons.some(({ text }) => text.includes('Reject'))) continue;
        cardsById.set(message.id, message.text);
        const isAllowed = [allowedText, allowedHost && `connect to ${allowedHost}.`].some(
          (text) => text && message.text.includes(text),
        );
        owner.tap(message, isAllowed ? 'Allow' : 'Reject');
      }
      return owner.news().some(({ text }) => text.includes(answer));
    });
    await owner.sees(answer);
    const results = lastRequest()
      .messages.flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => (typeof content === 'string' ? content : JSON.stringify(content)))
      .map((text) => text.replace(/\s*<system-reminder>.*/s, ''));
    return { outputs: results.slice(-steps.length), cards: [...cardsById.values()] };
  }

  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: folder, env: bridge.home.env, encoding: 'utf8' });
  return { bridge, model, folder, run, sh, lastRequest };
}
