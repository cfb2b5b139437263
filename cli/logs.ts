import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXAMPLE_CHANNEL } from '../services/channels.ts';
import type { Home } from '../shared/base/home.ts';
import { escapeControls, paint, print, printError } from '../shared/cli-kit/output.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import { pickService, type Verb, wholeNumber } from '../shared/cli-kit/verb.ts';
import { runningTexts } from './bridge/texts.ts';

const FOLLOW_POLL_MS = 200;

type LogEntry = { time: string; level: string; service: string; message: string };

const loggedServices = (home: Home) =>
  (existsSync(home.logs) ? readdirSync(home.logs) : []).flatMap((file) =>
    file.endsWith('.log') ? basename(file, '.log') : [],
  );

function parseEntry(line: string): LogEntry[] {
  try {
    const entry = JSON.parse(line);
    return typeof entry.time === 'string' ? [entry] : [];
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

/**
 * Returns a function that reads the log entries added since its last call. It tracks each file by inode, so no entry is
 * lost when a log is rotated.
 */
function createReader(home: Home) {
  let readOffsetByInode = new Map<number, number>();
  return (services: string[]) => {
    const nextOffsetByInode = new Map<number, number>();
    // Open the current log before the rotated one, so that a rotation between the two opens cannot make us miss a file.
    const openCurrentAndRotatedLogs = (name: string) =>
      [`${name}.log`, `${name}.log.1`].flatMap((file) => openIfExists(join(home.logs, file)));
    const entries = services
      .flatMap((name) => openCurrentAndRotatedLogs(name).reverse())
      .flatMap((file) => {
        const { ino: inode, size } = fstatSync(file);
        const offset = nextOffsetByInode.get(inode) ?? readOffsetByInode.get(inode) ?? 0;
        const readFromOffset = offset > size ? 0 : offset;
        const unreadBytes = Buffer.alloc(size - readFromOffset);
        readSync(file, unreadBytes, { position: readFromOffset });
        closeSync(file);
        const completeLinesByteLength = unreadBytes.lastIndexOf('\n') + 1;
        nextOffsetByInode.set(inode, readFromOffset + completeLinesByteLength);
        return completeLinesByteLength ? unreadBytes.toString('utf8', 0, completeLinesByteLength - 1).split('\n') : [];
      });
    readOffsetByInode = nextOffsetByInode;
    return entries.flatMap(parseEntry).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  };
}

function formatEntry({ time, level, service, message, ...fields }: LogEntry) {
  const details = Object.entries(fields).map(
    ([name, value]) =>
      ` ${paint('dim', `${name}=`)}${escapeControls(typeof value === 'string' ? value : JSON.stringify(value))}`,
  );
  const style = ({ error: 'red', warn: 'yellow' } as const)[level] ?? 'dim';
  const timestamp = paint('dim', new Date(time).toLocaleString('sv'));
  const prefix = `${timestamp} ${paint(style, level.padEnd(5))} ${paint('cyan', service)}`;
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
