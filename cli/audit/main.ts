import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseMinutes } from '../../shared/base/duration.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { paint, print, printError } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, Refusal, type Verb, wholeNumber } from '../../shared/cli-kit/verb.ts';
import { lastAuditRow } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { readDatabase } from '../common/database.ts';
import { type Head, verifyChain } from './chain.ts';
import { readChainKeys } from './keys.ts';
import { printRows } from './list.ts';
import { drawReceipt, readReceipt } from './receipt.ts';
import { auditTexts } from './texts.ts';

const EXIT_SOME_ROWS_UNCHECKED = 3;

interface CheckOptions {
  head?: Head;
  oldKey?: string[];
  json?: boolean;
}

/**
 * Parses `2h` (two hours ago) or `2027-01-31 14:00` (local time, unless it has an offset) into a timestamp. Returns NaN
 * for invalid input.
 */
function parseTime(input: string) {
  const [, days] = /^(\d+)\s*(d|days?|hari)$/i.exec(input) ?? [];
  const minutes = days ? Number(days) * 24 * 60 : parseMinutes(input);
  if (minutes) return Date.now() - minutes * 60_000;
  const [, date, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(input) ?? [];
  // `Date` reads 30 February as 2 March, so format the date again and compare to reject a day that does not exist.
  return date && new Date(date).toJSON()?.startsWith(date) ? Date.parse(`${date}T${time}`) : Number.NaN;
}

async function verifyAuditLog(context: Context, { head, oldKey, json }: CheckOptions) {
  const t = auditTexts[context.language];
  const verdict = await readDatabase(context, (database) =>
    withProgress(t.verifying, (report) => verifyChain(database, readChainKeys(context, oldKey), { head, report })),
  );
  const { verified, unchecked, fault } = verdict;
  if (fault) process.exitCode = 1;
  else if (unchecked.length) process.exitCode = EXIT_SOME_ROWS_UNCHECKED;
  if (json) return print(JSON.stringify({ intact: !process.exitCode, ...verdict }));
  for (const { from, to } of unchecked) print(`${paint('yellow', '!')} ${expandCommands(t.unchecked(from, to))}`);
  if (fault) print(`${paint('red', '✖')} ${t.faults[fault.kind](fault.row)}`);
  else
    print(`${paint('green', '✔')} ${t.verified(verified)} ${expandCommands(head ? t.reachesHead(head.id) : t.noHead)}`);
}

async function showHead(context: Context, { json }: CheckOptions) {
  const head = await readDatabase(context, (database) => lastAuditRow(createSql(database)));
  if (!head) throw new Refusal(auditTexts[context.language].noRows);
  print(json ? JSON.stringify(head) : `${head.id}:${head.hash}`);
}

async function showReceipt(context: Context, cardOrRowId: string, { oldKey, json }: CheckOptions) {
  const receipt = await readDatabase(context, (database) =>
    readReceipt(database, readChainKeys(context, oldKey), cardOrRowId),
  );
  if (!receipt) throw new Refusal(auditTexts[context.language].receipt.none(cardOrRowId));
  print(json ? JSON.stringify(receipt) : drawReceipt(context.language, receipt));
  if (receipt.faults.length) process.exitCode = 1;
}

export const define: Verb = (command, context) => {
  const { language } = context;
  const t = auditTexts[language];
  const { json } = cliTexts[language];
  function refuse(reason: string): never {
    throw new InvalidArgumentError(reason);
  }
  function parseTimeArgument(input: string) {
    const time = parseTime(input);
    if (!time) refuse(t.badTime);
    return time;
  }
  function parseHeadArgument(input: string) {
    const [, id, hash] = /^([1-9]\d*):([\da-f]{64})$/.exec(input.trim().toLowerCase()) ?? refuse(t.badHead);
    return { id: Number(id), hash };
  }
  const subcommand = (usage: string, description: string, example: string, isDefault = false) =>
    command.command(usage, { isDefault }).description(description).examples(example);
  const addFilterOptions = (listCommand: Command) =>
    listCommand
      .option('--event <name>', t.help.event)
      .option('--actor <who>', t.help.actor)
      .option('--session <id>', t.help.session)
      .option('--run <id>', t.help.run)
      .option('--search <text>', t.help.search)
      .option('--since <time>', t.help.since, parseTimeArgument)
      .option('--until <time>', t.help.until, parseTimeArgument);
  const oldKeyOption = () =>
    new Option('--old-key <file>', t.help.oldKey).argParser((file, files: string[] = []) => [...files, file]);

  addFilterOptions(subcommand('list', t.help.list, 'caraka audit --event request --since 2h', true))
    .option('-n, --lines <count>', t.help.lines, wholeNumber(language), 50)
    .option('-f, --follow', t.help.follow)
    .option('--json', json)
    .action(async ({ json, ...options }) => {
      const printOptions = { ...options, format: json ? 'jsonl' : 'text' };
      if (!(await readDatabase(context, (database) => printRows(database, printOptions)))) printError(t.noRows);
    });
  addFilterOptions(subcommand('export', t.help.export, 'caraka audit export --format csv --since 30d > audit.csv'))
    .addOption(new Option('--format <format>', t.help.format).choices(['jsonl', 'csv']).default('jsonl'))
    .action(async (options) => {
      await readDatabase(context, (database) => printRows(database, options));
    });
  subcommand('verify', t.help.verify, 'caraka audit verify --head "$(cat audit.head)"')
    .option('--head <value>', t.help.headValue, parseHeadArgument)
    .addOption(oldKeyOption())
    .option('--json', json)
    .action((options) => verifyAuditLog(context, options));
  subcommand('head', t.help.head, 'caraka audit head > audit.head')
    .option('--json', json)
    .action((options) => showHead(context, options));
  subcommand('receipt <row>', t.help.receipt, 'caraka audit receipt 42')
    .addOption(oldKeyOption())
    .option('--json', json)
    .action((input, options) => showReceipt(context, input, options));
  command.examples('caraka audit -f', 'caraka audit list --help', 'caraka audit verify', 'caraka audit receipt 42');
};
