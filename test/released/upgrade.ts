// Starts today's services on a home that a release recorded, with the fake Telegram as that release left it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { createVault } from '../../shared/base/vault.ts';
import { deriveKey, masterKey } from '../../shared/secrets/secrets.ts';
import { telegramChannel } from '../support/bridge.ts';
import { createClock } from '../support/clock.ts';
import { startCore } from '../support/core.ts';
import { OWNER, startTelegram } from '../support/fakes/telegram.ts';
import { createPerson } from '../support/person.ts';

export const COLLEAGUE = 1002;
export const MINUTE = 60_000;
/** The folder in which the archives were recorded. */
const RECORDED_IN = '/tmp/caraka-fixture';

export const archiveOf = (name) => join(import.meta.dirname, `${name}.tar.gz`);

/** What lay outside the home when it was recorded: the time, the chat, the ids of its cards, and the calls to Titen. */
export const outsideOf = (name) =>
  JSON.parse(execFileSync('tar', ['-xzOf', archiveOf(name), './outside.json'], { encoding: 'utf8' }));

/** Git's worktree links, the record of a fork and the agent's sessions hold absolute paths. */
function relocateFiles(home) {
  for (const name of readdirSync(home.base, { recursive: true })) {
    const path = join(home.base, name);
    if (path === home.database || !statSync(path).isFile()) continue;
    const text = readFileSync(path, 'utf8');
    if (text.includes(RECORDED_IN)) writeFileSync(path, text.replaceAll(RECORDED_IN, home.base));
  }
}

/** So do sealed tasks and orders that name a file. The database is not migrated yet, so these are 1.0.0's names. */
function relocateSealed(home) {
  const vault = createVault(deriveKey(masterKey(home), 'vault'));
  const db = new Database(home.database);
  db.function('relocate', (sealed) => {
    const json = JSON.stringify(vault.open(sealed));
    return json.includes(RECORDED_IN) ? vault.seal(JSON.parse(json.replaceAll(RECORDED_IN, home.base))) : sealed;
  });
  db.exec(
    'UPDATE runs SET task = relocate(task) WHERE task IS NOT NULL; UPDATE outbox SET content = relocate(content)',
  );
  db.close();
}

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
    execFileSync('tar', ['-xzf', archiveOf(name), '--no-same-owner', '-C', home.base]);
    relocateFiles(home);
    relocateSealed(home);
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
    async close() {
      await core.close();
      clock.remove();
    },
  };
}
