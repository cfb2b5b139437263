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
import { type ChainHead, verifyChain } from './chain.ts';
import { drawReceipt } from './draw-receipt.ts';
import { readChainKeys } from './keys.ts';
import { printRows } from './list.ts';
import { readReceipt } from './receipt.ts';
import { auditTexts } from './texts.ts';

const EXIT_SOME_ROWS_UNCHECKED = 3;

interface AuditCheckOptions {
  head?: ChainHead;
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

async function verifyAuditLog(context: Context, { head, oldKey, json }: AuditCheckOptions) {
  const texts = auditTexts[context.language];
  const verdict = await readDatabase(context, (database) =>
    withProgress(texts.verifying, (report) => verifyChain(database, readChainKeys(context, oldKey), { head, report })),
  );
  const { verified: verifiedCount, unchecked: uncheckedRanges, fault } = verdict;
  if (fault) process.exitCode = 1;
  else if (uncheckedRanges.length) process.exitCode = EXIT_SOME_ROWS_UNCHECKED;
  if (json) return print(JSON.stringify({ intact: !process.exitCode, ...verdict }));
  for (const { from, to } of uncheckedRanges)
    print(`${paint('yellow', '!')} ${expandCommands(texts.unchecked(from, to))}`);
  const headNote = head ? texts.reachesHead(head.id) : texts.noHead;
  if (fault) print(`${paint('red', '✖')} ${texts.faults[fault.kind](fault.row)}`);
  else print(`${paint('green', '✔')} ${texts.verified(verifiedCount)} ${expandCommands(headNote)}`);
}

async function showHead(context: Context, { json }: AuditCheckOptions) {
  const lastRow = await readDatabase(context, (database) => lastAuditRow(createSql(database)));
  if (!lastRow) throw new Refusal(auditTexts[context.language].noRows);
  print(json ? JSON.stringify(lastRow) : `${lastRow.id}:${lastRow.hash}`);
}

async function showReceipt(context: Context, cardOrRowId: string, { oldKey, json }: AuditCheckOptions) {
  const receipt = await readDatabase(context, (database) =>
    readReceipt(database, readChainKeys(context, oldKey), cardOrRowId),
  );
  if (!receipt) throw new Refusal(auditTexts[context.language].receipt.none(cardOrRowId));
  print(json ? JSON.stringify(receipt) : drawReceipt(context.language, receipt));
  if (receipt.faults.length) process.exitCode = 1;
}

export const defineVerb: Verb = (command, context) => {
  const { language } = context;
  const texts = auditTexts[language];
  const { json } = cliTexts[language];
  function throwRefusal(reason: string): never {
    throw new InvalidArgumentError(reason);
  }
  function parseTimeArgument(input: string) {
    const time = parseTime(input);
    if (!time) throwRefusal(texts.badTime);
    return time;
  }
  function parseHeadArgument(input: string) {
    const [, id, hash] = /^([1-9]\d*):([\da-f]{64})$/.exec(input.trim().toLowerCase()) ?? throwRefusal(texts.badHead);
    return { id: Number(id), hash };
  }
  const addSubcommand = (usage: string, description: string, example: string, isDefault = false) =>
    command.command(usage, { isDefault }).description(description).examples(example);
  const addFilterOptions = (listCommand: Command) =>
    listCommand
      .option('--event <name>', texts.help.event)
      .option('--actor <who>', texts.help.actor)
      .option('--person <name>', texts.help.person)
      .option('--session <id>', texts.help.session)
      .option('--run <id>', texts.help.run)
      .option('--search <text>', texts.help.search)
      .option('--since <time>', texts.help.since, parseTimeArgument)
      .option('--until <time>', texts.help.until, parseTimeArgument);
  const oldKeyOption = () =>
    new Option('--old-key <file>', texts.help.oldKey).argParser((file, files: string[] = []) => [...files, file]);

  addFilterOptions(addSubcommand('list', texts.help.list, 'caraka audit --event request --since 2h', true))
    .option('-n, --lines <count>', texts.help.lines, wholeNumber(language), 50)
    .option('-f, --follow', texts.help.follow)
    .option('--json', json)
    .action(async ({ json, ...options }) => {
      const printOptions = { ...options, format: json ? 'jsonl' : 'text' };
      if (!(await readDatabase(context, (database) => printRows(database, printOptions)))) printError(texts.noRows);
    });
  addFilterOptions(
    addSubcommand('export', texts.help.export, 'caraka audit export --format csv --since 30d > audit.csv'),
  )
    .addOption(new Option('--format <format>', texts.help.format).choices(['jsonl', 'csv']).default('jsonl'))
    .action(async (options) => {
      await readDatabase(context, (database) => printRows(database, options));
    });
  addSubcommand('verify', texts.help.verify, 'caraka audit verify --head "$(cat audit.head)"')
    .option('--head <value>', texts.help.headValue, parseHeadArgument)
    .addOption(oldKeyOption())
    .option('--json', json)
    .action((options) => verifyAuditLog(context, options));
  addSubcommand('head', texts.help.head, 'caraka audit head > audit.head')
    .option('--json', json)
    .action((options) => showHead(context, options));
  addSubcommand('receipt <row>', texts.help.receipt, 'caraka audit receipt 42')
    .addOption(oldKeyOption())
    .option('--json', json)
    .action((input, options) => showReceipt(context, input, options));
  command.examples('caraka audit -f', 'caraka audit list --help', 'caraka audit verify', 'caraka audit receipt 42');
};
