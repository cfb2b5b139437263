// Real Claude Code on a joined machine, with a temporary home, a made-up key and a scripted model on loopback.
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startModel } from '../../support/fakes/model.ts';
import { startNetworkedBridge } from '../../support/machines/bridge.ts';
import { canRunMachines } from '../../support/machines/namespaces.ts';
import { offline, write } from './claude.ts';
import { AGENTS } from './install.ts';
import { patiently } from './rig.ts';

it.runIf(canRunMachines())(
  'reads an attachment, writes behind a card and is undone, on one of two machines',
  async () => {
    const model = await startModel();
    const bridge = await startNetworkedBridge();
    onTestFinished(async () => {
      await bridge.close();
      await model.close();
    });
    const { owner, network } = bridge;
    await bridge.joinMachine('server', 'blog');
    const laptop = await network.addMachine('laptop', offline(model));
    await laptop.reach(model.url);
    symlinkSync(AGENTS, laptop.home.agents);
    const workspace = laptop.home.makeWorkspace('shop');
    await network.join(laptop, { workspace, agent: 'claude-code' });
    await network.serves(laptop, 'shop');
    const modelSaw = () => JSON.stringify(model.requests.findLast(({ tools }) => tools?.length)?.messages ?? []);
    const summary = join(workspace, 'summary.txt');

    bridge.tg.document('report.txt', 'Sales rose.', { caption: `@shop ${model.script([{ text: 'Got it.' }]).prompt}` });
    await patiently(bridge)('the first answer', () => owner.news().some(({ text }) => text.includes('Got it.')));
    await owner.sees('Got it.');
    const [attachment] = /\/[^\s"]+report\.txt/.exec(modelSaw());
    expect(attachment).toContain(laptop.inside(laptop.home.inbox));

    const read = { tool: 'Read', input: { file_path: attachment } };
    owner.say(model.script([read, write(laptop.inside(summary), 'A good quarter.\n'), { text: 'Summed up.' }]).prompt);
    const card = await owner.card('A good quarter.');
    expect(card.text).toContain('laptop');
    expect(modelSaw()).toContain('Sales rose.');
    expect(existsSync(summary)).toBe(false);
    owner.tap(card, 'Allow');
    await owner.sees('1 file changed');
    expect(readFileSync(summary, 'utf8')).toBe('A good quarter.\n');

    owner.say('/undo');
    owner.tap(await owner.card('Undo th'), 'Undo');
    await owner.sees('Undone');
    expect(existsSync(summary)).toBe(false);
  },
);
