// Single calls against the fake Telegram, for answers that a whole bridge rarely meets.
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { openApi } from '../../../services/channel-telegram/api.ts';
import { createSendMethods } from '../../../services/channel-telegram/outgoing.ts';
import { describeGroupReadiness } from '../../../services/channel-telegram/readiness.ts';
import { telegramTexts } from '../../../services/channel-telegram/texts.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import { OWNER, Refusal, ROOM, startTelegram } from '../../support/fakes/telegram.ts';
import { makeHome } from '../../support/home.ts';

const home = makeHome();
const tg = await startTelegram();
const api = openApi(tg.token, tg.apiRoot);
const onMoved = vi.fn();
const outgoing = createSendMethods(api, new Set(), onMoved);
afterAll(() => tg.close().then(home.remove));

const at = (id, thread) => ({ chat: { id: `${id}`, room: id < 0 }, thread });
const part = (text, to = at(OWNER)) => ({ to, kind: 'answer', key: 'k', plain: false, blocks: parse(text) });
const refuse = (matches, ...refusal) =>
  onTestFinished(
    tg.intercept((call) => {
      if (matches(call)) throw new Refusal(...refusal);
    }),
  );

it('sends an image as a photo, or else as a file with a safe name', async () => {
  const image = { bytes: Buffer.from('pixels'), name: 'a;"b\r\n.png', mime: 'image/png' };
  await outgoing.upload(image, part(''));
  expect(tg.view().at(-1).file.kind).toBe('photo');
  refuse(({ method }) => method === 'sendPhoto', 400, 'Bad Request: PHOTO_INVALID_DIMENSIONS');
  await outgoing.upload(image, part(''));
  expect(tg.view().at(-1).file).toMatchObject({ kind: 'document', filename: 'a__b__.png' });
});

it('takes an edit that changes nothing as done, and knows a message that is gone', async () => {
  const message = await outgoing.post(part('same'));
  await outgoing.edit(message, part('same'));
  await outgoing.remove(at(OWNER), message);
  await expect(outgoing.edit(message, part('new'))).rejects.toMatchObject({ failure: { kind: 'message-gone' } });
});

it('asks for plain text where the server has no rich messages', async () => {
  refuse(({ method }) => method === 'sendRichMessage', 404, 'Not Found');
  await expect(outgoing.post(part('# hi'))).rejects.toMatchObject({ failure: { kind: 'format-refused' } });
});

it('sends a message whose entities are refused as one code block', async () => {
  refuse(({ params }) => params.entities?.[0].type === 'bold', 400, 'Bad Request: ENTITIES_TOO_LONG');
  await outgoing.post(part('**Allow** a.sh?'));
  expect(tg.view().at(-1)).toMatchObject({ text: 'Allow a.sh?', entities: [{ type: 'pre', offset: 0, length: 11 }] });
});

it('follows a group that became a supergroup', async () => {
  const upgraded = 'Bad Request: group chat was upgraded to a supergroup chat';
  refuse(({ params }) => params.chat_id === -5, 400, upgraded, { migrate_to_chat_id: ROOM });
  await outgoing.post(part('moved', at(-5)));
  expect(tg.view(ROOM).at(-1).text).toBe('moved');
  expect(onMoved).toHaveBeenCalledWith('-5', ROOM);
});

it('closes a topic in a group, and keeps one in a private chat', async () => {
  for (const chat of [tg.setChat(-7, { forum: true, admin: true }), OWNER]) {
    const to = at(chat, await outgoing.threads.open(at(chat), '😀'.repeat(200)));
    for (const _ of ['changed', 'unchanged']) await outgoing.threads.rename(to, 'Done');
    await outgoing.threads.close(to);
    expect(tg.topics(chat).map(({ name, closed = false }) => [name, closed])).toEqual([['Done', chat < 0]]);
  }
});

it.each([
  [{ forum: false, admin: false }, /Privacy mode is on.*Topics are off/s],
  [{ forum: true, admin: false }, /Privacy mode is on.*cannot open topics/s],
  [{ forum: true, admin: true }, /every message.*topic of its own/s],
])('reports what works in a group with %j', async (settings, report) => {
  expect(await describeGroupReadiness(api, at(tg.setChat(-8, settings)), true, telegramTexts.en)).toMatch(report);
});
