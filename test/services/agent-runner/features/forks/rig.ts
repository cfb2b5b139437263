import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startBridge } from '../../../../support/bridge.ts';

/** A step that really runs in the agent's folder. */
export const sh = (script) => ({ run: ['sh', '-ec', script] });

export async function startForks(options = {}) {
  const bridge = await startBridge(options);
  const main = bridge.workspaces[0].path;
  const inMain = (script) =>
    execFileSync('sh', ['-ec', script], { cwd: main, env: bridge.env, encoding: 'utf8' }).trim();

  /** Starts a fork, and follows it into its topic. */
  async function fork(steps, person = bridge.person(), words = '') {
    const task = bridge.agent.script(steps);
    person.say(`/fork ${words} ${task.prompt}`);
    const [key] = /shop\+\w{6}/.exec((await person.sees('Forked from')).text) ?? [''];
    const top = join(bridge.home.forks, key);
    const inTopic = (pattern) => (message) => message.thread === person.thread && pattern.test(message.text);
    const sees = (pattern) => bridge.until(`${pattern} in ${key}`, () => person.news().find(inTopic(pattern)));
    const card = () =>
      bridge.until(`the card of ${key}`, () =>
        person
          .news()
          .find(
            (message) => message.thread === person.thread && message.buttons.some(({ text }) => text === 'Discard'),
          ),
      );
    const removed = () => bridge.until(`${key} to be removed`, () => !existsSync(`${top}.json`));
    return {
      task,
      person,
      key,
      top,
      sees,
      card,
      removed,
      /** Taps a button of its open card, and waits for the outcome. */
      async choose(label, outcome) {
        const shown = await card();
        person.mark();
        person.tap(shown, label);
        return (await sees(outcome)).text;
      },
      async discard() {
        person.say('/merge');
        await this.choose('Discard', /Discarded/);
        await removed();
      },
    };
  }
  return { ...bridge, main, inMain, fork };
}
