// /cron adds, lists and removes schedules.
import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { sha256 } from '../../../../shared/base/ids.ts';
import { fence, lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { askAboutUnknownWorkspace, splitWorkspace } from '../../core/addressing/at-name.ts';
import { askForWorkspace } from '../../core/addressing/which-workspace.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { cardLifetimeMs, offerInReply } from '../../core/choices/offer.ts';
import type { Command, CommandHandler } from '../../core/conversations/command.ts';
import { authorOf, type Incoming } from '../../core/conversations/incoming.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import { isOwnChat, isPermitted } from '../../core/people/access.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { canScheduleRun, isDailyCapReached, removeSchedule, setNextTime } from './due.ts';
import { allSchedules, insertSchedule, promptOfSchedule } from './store.ts';
import { scheduleTexts } from './texts.ts';
import { nextTimes, splitTimeAndTask } from './when.ts';

const MAX_SCHEDULES = 25;
/** The length limit of a scheduled task, so that the confirmation card can show all of it. */
const MAX_TASK_CHARS = 1500;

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

/**
 * Lists the chat's schedules. In a direct chat, lists all that the sender made, so that those in a room can be removed
 * even if the room is no longer served.
 */
const schedulesVisibleInChat = (gw: Gateway, message: Incoming) =>
  allSchedules(gw).filter(
    ({ channel, chat, sender, workspace }) =>
      isOwnChat(gw, message, { channel, chat: message.chat.room ? chat : sender }) &&
      isPermitted(gw, message, 'operate', workspace),
  );

const ScheduleDraft = z.object({
  workspace: z.string(),
  /** The schedule's time, as the operator wrote it. */
  when: z.string(),
  rule: z.union([z.object({ cron: z.string() }), z.object({ everyMs: z.number(), from: z.number() })]),
  task: z.string(),
  threads: z.boolean(),
});

export const scheduleChoice = choiceKind({
  name: 'schedule',
  payload: sealedAs(ScheduleDraft),
  needs: 'operate',
  workspaceOf: ({ workspace }) => workspace,
  decide(gw, { channel, chat, room, thread, principal, payload }, { actor, value }) {
    const texts = scheduleTexts[gw.language];
    if (value !== 'add') return texts.notAdded;
    const { workspace, when: whenText, task, threads: usesThreads } = payload;
    const ruleJson = JSON.stringify(payload.rule);
    const id = insertSchedule(
      gw,
      {
        channel,
        chat,
        room,
        thread,
        threads: usesThreads,
        sender: principal,
        workspace,
        typed: whenText,
        rule: ruleJson,
      },
      task,
    );
    setNextTime(gw, { id, rule: ruleJson });
    audit(gw, 'schedule.added', { actor }, { schedule: id, workspace, when: whenText, ...lengthAndHash(task) });
    return texts.added(id, whenText, shorten(gw.scrub(task), 80));
  },
});

/** Handles `/cron add`. An `@workspace` may come before the time or after it. */
const handleAdd: CommandHandler = (gw, message, argument) => {
  const texts = scheduleTexts[gw.language];
  const now = Date.now();
  const leadingWorkspace = splitWorkspace(gw, message, argument);
  if (leadingWorkspace.unknown) return askAboutUnknownWorkspace(gw, message, leadingWorkspace.unknown);
  const timeAndTask = splitTimeAndTask(leadingWorkspace.rest, now);
  if (!timeAndTask) return paragraphs(argument && texts.unreadable, texts.howTo);
  const { rule, when: whenText } = timeAndTask;
  const {
    named: namedWorkspace = leadingWorkspace.named,
    unknown: unknownName,
    rest: task,
  } = splitWorkspace(gw, message, timeAndTask.task);
  if (unknownName) return askAboutUnknownWorkspace(gw, message, unknownName);
  const upcomingTimes = nextTimes(rule, 3, now, gw.config.timeZone);
  if (!upcomingTimes.length) return texts.never(whenText);
  if (!task) return texts.noTask(whenText);
  if (task.length > MAX_TASK_CHARS) return texts.tooLong(MAX_TASK_CHARS);
  if (schedulesVisibleInChat(gw, message).length >= MAX_SCHEDULES) return texts.tooMany(MAX_SCHEDULES);
  const workspace = namedWorkspace ?? mainWorkspaceOf(workspaceAt(gw, message) ?? '');
  if (!workspace) return askForWorkspace(gw, message);

  const timeFormat = timeFormatOf(gw);
  const payload = { workspace, when: whenText, rule, task, threads: message.threads };
  return offerInReply(gw, scheduleChoice, message, {
    text: paragraphs(
      texts.offer(workspace, whenText),
      lines(
        texts.nextTimes(timeFormat.resolvedOptions().timeZone),
        ...upcomingTimes.map((time) => md`- ${timeFormat.format(time)}`),
      ),
    ),
    unstored: fence(task),
    quiet: true,
    digest: sha256(JSON.stringify(payload)),
    options: [
      { value: 'add', label: texts.addButton, style: 'good' },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload,
    openFor: cardLifetimeMs(gw),
  });
};

const handleList: CommandHandler = (gw, message) => {
  const texts = scheduleTexts[gw.language];
  const timeFormat = timeFormatOf(gw);
  const scheduleLines = schedulesVisibleInChat(gw, message).map((schedule) =>
    lines(
      md`**${schedule.id}** · ${schedule.typed} · ${schedule.workspace}`,
      md`${shorten(gw.scrub(promptOfSchedule(gw, schedule)), 80)}`,
      canScheduleRun(gw, schedule) ? texts.next(timeFormat.format(schedule.dueAt)) : texts.paused,
    ),
  );
  if (!scheduleLines.length) return paragraphs(texts.none, texts.howTo);
  const capText = isDailyCapReached(gw) && texts.capReached(gw.config.limits.dailyScheduledRuns);
  return paragraphs(...scheduleLines, capText, texts.listEnd(timeFormat.resolvedOptions().timeZone));
};

const handleRemove: CommandHandler = (gw, message, argument) => {
  const texts = scheduleTexts[gw.language];
  const schedule = schedulesVisibleInChat(gw, message).find(({ id }) => `${id}` === argument.replace('#', ''));
  if (!schedule) return texts.noSuchSchedule;
  removeSchedule(gw, schedule.id);
  audit(gw, 'schedule.removed', { actor: authorOf(message) }, { schedule: schedule.id });
  return texts.removed(schedule.id);
};

const SUBCOMMANDS: [RegExp, CommandHandler][] = [
  [/^(add|tambah)\b/i, handleAdd],
  [/^(remove|rm|delete|hapus)\b/i, handleRemove],
  [/^(list|ls|daftar)?$/i, handleList],
];

export const cronCommand: Command = {
  name: 'cron',
  argument: '[add|list|remove]',
  about: { en: 'Run a task on a schedule', id: 'Jalankan tugas menurut jadwal' },
  needs: 'operate',
  run(gw, message, argument) {
    const [wordPattern, subcommandHandler] = SUBCOMMANDS.find(([pattern]) => pattern.test(argument)) ?? [];
    return wordPattern && subcommandHandler
      ? subcommandHandler(gw, message, argument.replace(wordPattern, '').trim())
      : scheduleTexts[gw.language].howTo;
  },
};
