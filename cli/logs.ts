import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXAMPLE_CHANNEL } from '../services/channels.ts';
import type { Home } from '../shared/base/home.ts';
import { escapeControls, paint, print, printError } from '../shared/cli-kit/output.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import { pickService, type Verb, wholeNumber } from '../shared/cli-kit/verb.ts';
import { logFile, MAX_LOG_FILE_BYTES } from '../shared/runtime/log.ts';
import { runningTexts } from './bridge/texts.ts';

const FOLLOW_POLL_MS = 200;
/** Enough of a log's first line to hold its time and its service. */
const FILE_START_BYTES = 200;
const COLOUR_BY_LEVEL = new Map<string, 'red' | 'yellow'>([
  ['error', 'red'],
  ['warn', 'yellow'],
]);

type LogEntry = { time: string; level: string; service: string; message: string };

const loggedServices = (home: Home) =>
  (existsSync(home.logs) ? readdirSync(home.logs) : []).flatMap((file) =>
    file.endsWith('.log') ? basename(file, '.log') : [],
  );

/** A channel writes its own log, so an entry may have any shape, and cannot choose whose it is. */
function parseEntry(service: string, line: string): LogEntry[] {
  try {
    const entry = JSON.parse(line);
    const isComplete = [entry.time, entry.level, entry.message].every((field) => typeof field === 'string');
    return isComplete ? [{ ...entry, service }] : [];
  } catch {
    // Skip a log line that is not valid JSON, such as one that was cut short by a full disk.
    return [];
  }
}

function openIfExists(path: string) {
  try {
    return [openSync(path, 'r')];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return [];
  }
}

function readBytes(file: number, position: number, length: number) {
  const bytes = Buffer.alloc(Math.max(0, length));
  return bytes.subarray(0, readSync(file, bytes, { position }));
}

/**
 * Returns a function that reads the log entries added since its last call. It knows each file by how it begins, so no
 * entry is lost or repeated when a log is rotated, whether by renaming or by copying.
 */
function createReader(home: Home) {
  const readOffsetByStart = new Map<string, number>();

  function readNewLines(file: number) {
    const [start = ''] = readBytes(file, 0, FILE_START_BYTES).toString('latin1').split('\n');
    const { size } = fstatSync(file);
    // Only a channel that misbehaves leaves a file so much larger than the limit.
    const offset = Math.max(readOffsetByStart.get(start) ?? 0, size - 2 * MAX_LOG_FILE_BYTES);
    const unreadBytes = readBytes(file, offset, size - offset);
    closeSync(file);
    const completeLinesByteLength = unreadBytes.lastIndexOf('\n') + 1;
    if (!completeLinesByteLength) return [];
    readOffsetByStart.set(start, offset + completeLinesByteLength);
    return unreadBytes.toString('utf8', 0, completeLinesByteLength - 1).split('\n');
  }

  // Open the current log before the rotated one, so that a rotation between the two opens cannot make us miss a file.
  const openCurrentAndRotatedLogs = (service: string) =>
    [logFile(home, service), `${logFile(home, service)}.1`].flatMap(openIfExists);
  return (services: string[]) =>
    services
      .flatMap((service) =>
        openCurrentAndRotatedLogs(service)
          .reverse()
          .flatMap(readNewLines)
          .flatMap((line) => parseEntry(service, line)),
      )
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

function formatEntry({ time, level, service, message, ...fields }: LogEntry) {
  const details = Object.entries(fields).map(
    ([name, value]) =>
      ` ${paint('dim', `${escapeControls(name)}=`)}${escapeControls(typeof value === 'string' ? value : JSON.stringify(value))}`,
  );
  const style = COLOUR_BY_LEVEL.get(level) ?? 'dim';
  const timestamp = paint('dim', new Date(time).toLocaleString('sv'));
  const prefix = `${timestamp} ${paint(style, escapeControls(level).padEnd(5))} ${paint('cyan', service)}`;
  return `${prefix} ${escapeControls(message)}${details.join('')}`;
}

export const defineVerb: Verb = (command, context) => {
  const { home, language } = context;
  const texts = runningTexts[language];
  command
    .argument('[service]')
    .option('-f, --follow', texts.help.follow)
    .option('-n, --lines <count>', texts.help.lines, wholeNumber(language), 50)
    .option('--json', cliTexts[language].json)
    .examples('caraka ctl logs', `caraka ctl logs channel-${EXAMPLE_CHANNEL} -f`)
    .action(async (serviceArgument: string | undefined, { follow, lines, json }) => {
      if (!follow && !loggedServices(home).length) return printError(texts.noLogs(home.logs));
      const selectedServices = serviceArgument && [pickService(context, serviceArgument, loggedServices(home))];
      const readLogs = createReader(home);
      const readNewEntries = () => readLogs(selectedServices || loggedServices(home));
      const printEntry = (entry: LogEntry) => print(json ? JSON.stringify(entry) : formatEntry(entry));
      const existingEntries = readNewEntries();
      existingEntries.slice(Math.max(0, existingEntries.length - lines)).forEach(printEntry);
      while (follow) {
        await sleep(FOLLOW_POLL_MS);
        readNewEntries().forEach(printEntry);
      }
    });
};
