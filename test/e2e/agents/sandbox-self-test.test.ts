import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { launch } from '../../cli/fixture.ts';
import { startModel } from '../../support/fakes/model.ts';
import { makeHome } from '../../support/home.ts';
import { listen } from '../../support/listen.ts';
import { bundle } from '../../support/services.ts';
import { bash, offline } from './claude.ts';
import { AGENTS } from './install.ts';

it("caraka agents test proves real Claude Code's sandbox", async () => {
  const [home, model] = [makeHome(), await startModel()];
  onTestFinished(async () => {
    await model.close();
    home.remove();
  });
  symlinkSync(AGENTS, home.agents);
  // The task's words are fixed, so this relay adds the name of the script for the model to play.
  const { prompt } = model.script([bash('sh self-test.sh')]);
  const relay = await listen(
    createServer(async (request, response) => {
      const body = (await text(request)).replaceAll('I am testing your sandbox.', prompt);
      const answer = await fetch(model.url + request.url, { method: 'POST', body });
      response
        .writeHead(answer.status, { 'content-type': answer.headers.get('content-type') })
        .end(await answer.text());
    }),
  );
  onTestFinished(relay.close);
  const env = { ...home.env, ...offline(relay) };
  const { stdout } = await launch([bundle('caraka'), 'agents', 'test', 'claude-code'], env).done;
  expect(stdout.match(/^.(?= .*sandbox)/gm)?.join(''), stdout).toBe('✓✓✓✓✓');
});
