import { mainOf } from '../../../shared/forks.ts';
import { sha256 } from '../../../shared/ids.ts';
import { fence, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { scheduleTexts } from '../../../shared/texts/schedules.ts';
import { audit, authorOf, measure } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { askAboutName, splitWorkspace } from '../intake/addressing.ts';
import { askForWorkspace } from '../intake/confirm.ts';
import type { Incoming } from '../intake/message.ts';
import { arm, canRun, removeSchedule, type Schedule } from '../schedules/schedules.ts';
import { nextTimes, type Rule, splitWhen } from '../schedules/when.ts';
import { workspaceAt } from '../sessions/find.ts';
import { MINUTE } from '../store/timers.ts';
import type { Handler } from './command.ts';

const MOST_SCHEDULES = 25;
/** So that the card shows all of it. */
const TASK_CHARS = 1500;

/** A room sees its own. The operator's direct chat sees those of rooms too, which may no longer be served. */
const schedulesAt = (gw: Gateway, { channel, chat, sender }: Incoming) =>
  gw.db.all<Schedule>`SELECT * FROM schedules
    WHERE channel = ${channel} AND (chat = ${chat.id} OR (sender = ${sender.id} AND NOT ${chat.room})) ORDER BY id`;

const clockOf = ({ language, config }: Gateway) =>
  new Intl.DateTimeFormat(language === 'id' ? 'id' : 'en-GB', {
    timeZone: config.timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  });

interface Draft {
  workspace: string;
  when: string;
  rule: Rule;
  task: string;
  threads: boolean;
}

export const scheduleChoice: ChoiceKind<Draft> = {
  name: 'schedule',
  operatorOnly: true,
  decide(gw, { place: { channel, chat, thread }, payload }, { by, value }) {
    const texts = scheduleTexts[gw.language];
    if (value !== 'add') return texts.notAdded;
    const { workspace, when, task, threads } = payload;
    const rule = JSON.stringify(payload.rule);
    const id = gw.db
      .count`INSERT INTO schedules (channel, chat, room, sender, thread, threads, workspace, typed, rule, task, dueAt)
      VALUES (${channel}, ${chat.id}, ${chat.room}, ${by.id}, ${thread}, ${threads}, ${workspace}, ${when}, ${rule},
        ${gw.vault.seal(task)}, 0) RETURNING id`;
    arm(gw, { id, rule });
    audit(
      gw,
      'schedule.added',
      { actor: actorOf(channel, by.id) },
      { schedule: id, workspace, when, ...measure(task) },
    );
    return texts.added(id, when, shorten(gw.scrub(task), 80));
  },
};

const add: Handler = (gw, message, argument) => {
  const texts = scheduleTexts[gw.language];
  const now = Date.now();
  const before = splitWorkspace(gw, message, argument);
  if (before.unknown) return askAboutName(gw, message, before.unknown);
  const split = splitWhen(before.rest, now);
  if (!split) return paragraphs(argument && texts.unreadable, texts.howTo);
  const { rule, when } = split;
  const { named = before.named, unknown, rest: task } = splitWorkspace(gw, message, split.task);
  if (unknown) return askAboutName(gw, message, unknown);
  const times = nextTimes(rule, 3, now, gw.config.timeZone);
  if (!times.length) return texts.never(when);
  if (!task) return texts.noTask(when);
  if (task.length > TASK_CHARS) return texts.tooLong(TASK_CHARS);
  if (schedulesAt(gw, message).length >= MOST_SCHEDULES) return texts.tooMany(MOST_SCHEDULES);
  const workspace = named ?? mainOf(workspaceAt(gw, message) ?? '');
  if (!workspace) return void askForWorkspace(gw, message);

  const clock = clockOf(gw);
  const payload = { workspace, when, rule, task, threads: message.threads };
  return offerInReply(gw, scheduleChoice, message, {
    text: paragraphs(
      texts.offer(workspace, when),
      lines(texts.nextTimes(clock.resolvedOptions().timeZone), ...times.map((time) => md`- ${clock.format(time)}`)),
    ),
    unstored: fence(task),
    digest: sha256(JSON.stringify(payload)),
    options: [
      { value: 'add', label: texts.addButton, style: 'good' },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload,
    openFor: gw.config.limits.cardMinutes * MINUTE,
  });
};

const list: Handler = (gw, message) => {
  const texts = scheduleTexts[gw.language];
  const clock = clockOf(gw);
  const entries = schedulesAt(gw, message).map((schedule) =>
    lines(
      md`**${schedule.id}** · ${schedule.typed} · ${schedule.workspace}`,
      md`${shorten(gw.scrub(gw.vault.open(schedule.task)), 80)}`,
      canRun(gw, schedule) ? texts.next(clock.format(schedule.dueAt)) : texts.paused,
    ),
  );
  if (!entries.length) return paragraphs(texts.none, texts.howTo);
  return paragraphs(...entries, texts.listEnd(clock.resolvedOptions().timeZone));
};

const remove: Handler = (gw, message, argument) => {
  const texts = scheduleTexts[gw.language];
  const schedule = schedulesAt(gw, message).find(({ id }) => `${id}` === argument.replace('#', ''));
  if (!schedule) return texts.noSuchSchedule;
  removeSchedule(gw, schedule.id);
  audit(gw, 'schedule.removed', { actor: authorOf(message) }, { schedule: schedule.id });
  return texts.removed(schedule.id);
};

const ACTIONS: [RegExp, Handler][] = [
  [/^(add|tambah)\b/i, add],
  [/^(remove|rm|delete|hapus)\b/i, remove],
  [/^(list|ls|daftar)?$/i, list],
];

export const cron: Handler = (gw, message, argument) => {
  const [word, action] = ACTIONS.find(([word]) => word.test(argument)) ?? [];
  return word && action ? action(gw, message, argument.replace(word, '').trim()) : scheduleTexts[gw.language].howTo;
};
