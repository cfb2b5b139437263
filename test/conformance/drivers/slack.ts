import type { Message } from '../../support/fakes/slack/world.ts';
import { OWNER, ROOM, type SlackOptions, startSlack } from '../../support/fakes/slack.ts';
import type { Platform, Who } from '../driver.ts';

const idOf = (who?: Who) => (who === 'stranger' ? 'U0STRANGE66' : (who?.id ?? OWNER));

export async function slackPlatform(options?: SlackOptions) {
  const sl = await startSlack(options);
  const cards = new Map<string, Message>();
  let last: Message;

  /** A person answers an open request in its thread, and writes all else outside any. */
  function threadFor(text: string, from: string) {
    if (/^[@/]/.test(text)) return undefined;
    const isRequest = ({ buttons }: Message) => buttons.some(({ label }) => label === 'Reject');
    return sl.view(sl.world.directChat(from).id).findLast(isRequest)?.thread;
  }

  const platform: Platform = {
    services: ['channel-slack'],
    config: { slack: { allowFrom: [OWNER], allowChats: [ROOM], apiRoot: sl.apiRoot } },
    env: { CARAKA_SLACK_TOKEN: sl.token, CARAKA_SLACK_APP_TOKEN: sl.appToken },
    transcript() {
      const seen = sl.shown.slice(-15).map(({ kind, channel, thread = '', text, buttons }) => {
        const labels = buttons.map(({ label }) => ` [${label}]`).join('');
        return `${kind} ${channel}/${thread}: ${JSON.stringify(text.slice(0, 300))}${labels}`;
      });
      const refused = sl.calls.filter(({ error }) => error).map(({ method, error }) => `${method}: ${error}`);
      return ['--- shown in Slack', ...seen, '--- refused by Slack', ...refused.slice(-10)].join('\n');
    },
    close: sl.close,
    say(text, who) {
      last = sl.say(text.replace(/^\//, '!'), { from: idOf(who), thread: threadFor(text, idOf(who)) });
    },
    attach: (name, content, caption) => sl.say(caption, { files: [{ name, bytes: Buffer.from(content) }] }),
    seen: (who) =>
      sl.view(sl.world.directChat(idOf(who)).id).map((message) => {
        const { ts: id, t, text, files, buttons } = message;
        if (buttons.length) cards.set(id, { ...message });
        return {
          id,
          t,
          text: text + files.map(({ bytes }) => bytes).join(''),
          options: buttons.map(({ label }) => label),
        };
      }),
    glimpsed: () => sl.shown.map(({ text }) => text),
    choose({ id }, label, who) {
      const card = cards.get(id);
      if (card) sl.tap(card, card.buttons.find((button) => button.label === label)?.value ?? '', idOf(who));
    },
    redeliver: () => sl.redeliver(last),
    rateLimit(text) {
      sl.throttle(({ params }) => Boolean(params.blocks?.includes(text)), 1);
      return () => sl.calls.filter(({ status }) => status === 429).length;
    },
  };
  return { ...platform, sl };
}
