// Starts today's services on a home that a release recorded, with the fake Telegram as that release left it.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { telegramChannel } from '../support/bridge.ts';
import { createClock } from '../support/clock.ts';
import { startCore } from '../support/core.ts';
import { OWNER, startTelegram } from '../support/fakes/telegram.ts';
import { createPerson } from '../support/person.ts';
import { relocate } from './relocate.ts';

export const COLLEAGUE = 1002;
export const MINUTE = 60_000;
const TROUBLE = ['error', 'key.changed', 'choice.refused'];

const archiveOf = (name) => join(import.meta.dirname, `${name}.tar.gz`);

/** Files keep their recorded modes whatever the umask, because a checkpoint counts another mode as a change. */
export function unpack(name, home) {
  execFileSync('tar', ['-xzpf', archiveOf(name), '--no-same-owner', '-C', home.base]);
}

/** What lay outside the home when it was recorded: the time, the chat, the ids of its cards, and the calls to Titen. */
export const outsideOf = (name) =>
  JSON.parse(execFileSync('tar', ['-xzOf', archiveOf(name), './outside.json'], { encoding: 'utf8' }));

/** The fake numbers messages, topics and files in one series, so each is made again when its own id comes up. */
function restoreChat(tg, { lastId, messages, topics, uploads }) {
  for (let id = tg.say('').id + 1; id <= lastId; id++) {
    const hasThisId = (each) => each.id === id;
    const topic = topics.find(hasThisId);
    const upload = uploads.find(hasThisId);
    if (topic) {
      tg.createTopic(topic.name, { from: topic.chat });
      Object.assign(tg.topics(topic.chat).find(hasThisId), topic);
    } else if (upload) {
      // The message that carries the file takes the next id.
      id = tg.document(upload.name, upload.content).id;
    } else Object.assign(tg.say(''), messages.find(hasThisId), { t: 0 });
  }
  tg.updates.drop();
}

/** The services' clock starts `afterMs` after the recording ended, whatever today's date. */
export async function upgrade(name, { afterMs = 2 * MINUTE, config, env, ...options } = {}) {
  const { stoppedAt, cards, telegram } = outsideOf(name);
  const aheadMs = stoppedAt + afterMs - Date.now();
  const clock = createClock(aheadMs);
  const tg = await startTelegram();
  restoreChat(tg, telegram);

  function prepare(home) {
    rmSync(join(home.base, 'work'), { recursive: true });
    unpack(name, home);
    relocate(home, stoppedAt);
    options.prepare?.(home);
  }
  const allowFrom = [`${OWNER}`, `${COLLEAGUE}`];
  const core = await startCore(
    {
      ...options,
      config: { timeZone: 'UTC', memory: { provider: 'local' }, telegram: { allowFrom }, ...config },
      env: { ...clock.env, ...env },
      prepare,
    },
    telegramChannel(tg, {}),
  );

  /** A person whose messages are dated by the services' clock. */
  function person(who) {
    const dated = (text, sending) => tg.say(text, { ...sending, date: Math.floor((Date.now() + aheadMs) / 1000) });
    return createPerson({ ...tg, say: dated }, who, core.until);
  }
  /** A card as the release showed it, with the buttons that it signed. */
  const oldCard = (kind) => telegram.messages.find(({ id }) => id === cards[kind]);
  /** The bot's messages that were sent or edited since the upgrade. */
  const shown = (text, chat = OWNER) => tg.view(chat).filter((message) => message.t > 0 && message.text.includes(text));
  /** The prompts whose task has this text. A recalled memory of an earlier task does not count. */
  const prompts = (text) =>
    core.agent.events('prompt').filter((prompt) => prompt.text.split('</caraka-memory>').at(-1).includes(text));

  return {
    ...core,
    tg,
    person,
    oldCard,
    shown,
    prompts,
    sees: (text, chat) => core.until(`a message with "${text}"`, () => shown(text, chat)[0]),
    prompted: (text) => core.until(`a prompt with "${text}"`, () => prompts(text)[0]),
    /** Taps a button of an old card. Returns the operator, who sees what follows. */
    tapOld(kind, label) {
      const operator = person();
      operator.tap(oldCard(kind), label);
      return operator;
    },
    async expectNoTrouble() {
      await core.settled({ renames: false });
      expect(core.audit().filter(({ event }) => TROUBLE.includes(event))).toEqual([]);
    },
    async close() {
      await core.close();
      clock.remove();
    },
  };
}
