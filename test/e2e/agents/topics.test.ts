// Two conversations with each real agent in one workspace.
import { expect, it, onTestFinished } from 'vitest';
import { startModel } from '../../support/fakes/model.ts';
import { createPerson } from '../../support/person.ts';
import { close, patiently, put, startWith } from './rig.ts';
import { claudeCode, realAgents } from './table.ts';

const rows = (url?: string) => [claudeCode(url), ...realAgents(url)];

it.each(rows().map(({ id }) => id))('%s answers in one topic, then in another, then in the first', async (id) => {
  const model = await startModel();
  onTestFinished(() => model.close());
  const agent = rows(model.url).find((each) => each.id === id);
  const bridge = await startWith([{ slug: 'shop', agent: id }], agent.env, (home) => put(home.user, agent.home));
  onTestFinished(() => close(bridge));
  const [first, second] = [0, 1].map(() => createPerson(bridge.tg, {}, patiently(bridge)));

  /** Returns what the model was sent. */
  async function talk(person, words: string, answer: string) {
    person.say(`${words} ${model.script([{ text: answer }]).prompt}`);
    await person.sees(answer);
    return JSON.stringify(model.requests.findLast(({ tools }) => tools?.length));
  }

  await talk(first, '@shop The number is 4171.', 'Noted the number.');
  expect(await talk(second, '@shop The colour is teal.', 'Noted the colour.')).not.toContain('The number is 4171.');
  expect(second.thread).not.toBe(first.thread);
  const sent = await talk(first, 'Go on.', 'Back again.');
  expect(sent).toContain('The number is 4171.');
  expect(sent).not.toContain('The colour is teal.');
});
