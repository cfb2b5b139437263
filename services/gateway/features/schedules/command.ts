// /cron adds, lists and removes schedules.
import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { sha256 } from '../../../../shared/base/ids.ts';
import { fence, lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { askAboutName, splitWorkspace } from '../../core/addressing/at-name.ts';
import { askForWorkspace } from '../../core/addressing/which-workspace.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { cardLifetime, offerInReply } from '../../core/choices/offer.ts';
import type { Command, CommandHandler } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { canRun, removeSchedule, setNextTime } from './due.ts';
import { insertSchedule, promptOfSchedule, schedulesAt } from './store.ts';
import { scheduleTexts } from './texts.ts';
import { nextTimes, splitWhen } from './when.ts';

const MAX_SCHEDULES = 25;
/** Short enough for the card to show all of the task. */
const TASK_CHARS = 1500;

const timeFormatOf = ({ language, config }: Gateway) =>
  new Intl.DateTimeFormat(language === 'id' ? 'id' : 'en-GB', {
    timeZone: config.timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  });

const Draft = z.object({
  workspace: z.string(),
  /** The schedule's time, as the operator wrote it. */
  when: z.string(),
  rule: z.union([z.object({ cron: z.string() }), z.object({ everyMs: z.number(), from: z.number() })]),
  task: z.string(),
  threads: z.boolean(),
});

export const scheduleChoice = choiceKind({
  name: 'schedule',
  payload: sealedAs(Draft),
  operatorOnly: true,
  decide(gw, { channel, chat, room, thread, payload }, { by, actor, value }) {
    const texts = scheduleTexts[gw.language];
    if (value !== 'add') return texts.notAdded;
    const { workspace, when, task, threads } = payload;
    const rule = JSON.stringify(payload.rule);
    const id = insertSchedule(
      gw,
      { channel, chat, room, thread, threads, sender: by.id, workspace, typed: when, rule },
      task,
    );
    setNextTime(gw, { id, rule });
    audit(gw, 'schedule.added', { actor }, { schedule: id, workspace, when, ...lengthAndHash(task) });
    return texts.added(id, when, shorten(gw.scrub(task), 80));
  },
});

/** The `@workspace` may stand before the time or after it. */
const add: CommandHandler = (gw, message, argument) => {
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
  if (schedulesAt(gw, message).length >= MAX_SCHEDULES) return texts.tooMany(MAX_SCHEDULES);
  const workspace = named ?? mainWorkspaceOf(workspaceAt(gw, message) ?? '');
  if (!workspace) return askForWorkspace(gw, message);

  const format = timeFormatOf(gw);
  const payload = { workspace, when, rule, task, threads: message.threads };
  return offerInReply(gw, scheduleChoice, message, {
    text: paragraphs(
      texts.offer(workspace, when),
      lines(texts.nextTimes(format.resolvedOptions().timeZone), ...times.map((time) => md`- ${format.format(time)}`)),
    ),
    unstored: fence(task),
    digest: sha256(JSON.stringify(payload)),
    options: [
      { value: 'add', label: texts.addButton, style: 'good' },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload,
    openFor: cardLifetime(gw),
  });
};

const list: CommandHandler = (gw, message) => {
  const texts = scheduleTexts[gw.language];
  const format = timeFormatOf(gw);
  const entries = schedulesAt(gw, message).map((schedule) =>
    lines(
      md`**${schedule.id}** · ${schedule.typed} · ${schedule.workspace}`,
      md`${shorten(gw.scrub(promptOfSchedule(gw, schedule)), 80)}`,
      canRun(gw, schedule) ? texts.next(format.format(schedule.dueAt)) : texts.paused,
    ),
  );
  if (!entries.length) return paragraphs(texts.none, texts.howTo);
  return paragraphs(...entries, texts.listEnd(format.resolvedOptions().timeZone));
};

const remove: CommandHandler = (gw, message, argument) => {
  const texts = scheduleTexts[gw.language];
  const schedule = schedulesAt(gw, message).find(({ id }) => `${id}` === argument.replace('#', ''));
  if (!schedule) return texts.noSuchSchedule;
  removeSchedule(gw, schedule.id);
  audit(gw, 'schedule.removed', { actor: authorOf(message) }, { schedule: schedule.id });
  return texts.removed(schedule.id);
};

const ACTIONS: [RegExp, CommandHandler][] = [
  [/^(add|tambah)\b/i, add],
  [/^(remove|rm|delete|hapus)\b/i, remove],
  [/^(list|ls|daftar)?$/i, list],
];

export const cronCommand: Command = {
  name: 'cron',
  argument: '[add|list|remove]',
  about: { en: 'Run a task on a schedule', id: 'Jalankan tugas menurut jadwal' },
  operatorOnly: true,
  run(gw, message, argument) {
    const [word, action] = ACTIONS.find(([pattern]) => pattern.test(argument)) ?? [];
    return word && action ? action(gw, message, argument.replace(word, '').trim()) : scheduleTexts[gw.language].howTo;
  },
};
