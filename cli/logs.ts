import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXAMPLE_CHANNEL } from '../services/channels.ts';
import type { Home } from '../shared/base/home.ts';
import { escapeControls, paint, print, printError } from '../shared/cli-kit/output.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import { pickService, type Verb, wholeNumber } from '../shared/cli-kit/verb.ts';
import { runningTexts } from './bridge/texts.ts';

const FOLLOW_MS = 200;

type Entry = { time: string; level: string; service: string; message: string };

const loggedServices = (home: Home) =>
  (existsSync(home.logs) ? readdirSync(home.logs) : []).flatMap((file) =>
    file.endsWith('.log') ? basename(file, '.log') : [],
  );

function parseEntry(line: string): Entry[] {
  try {
    const entry = JSON.parse(line);
    return typeof entry.time === 'string' ? [entry] : [];
  } catch {
    // A full disk can cut a line short.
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

/** Each call of the reader returns the new entries. Offsets are kept by inode, so a rotation loses nothing. */
function createReader(home: Home) {
  let offsets = new Map<number, number>();
  return (services: string[]) => {
    const nextOffsets = new Map<number, number>();
    // Open the current log before the rotated one. A rotation in between then opens one file twice, and misses none.
    const openLogs = (name: string) =>
      [`${name}.log`, `${name}.log.1`].flatMap((file) => openIfExists(join(home.logs, file)));
    const entries = services
      .flatMap((name) => openLogs(name).reverse())
      .flatMap((file) => {
        const { ino, size } = fstatSync(file);
        const offset = nextOffsets.get(ino) ?? offsets.get(ino) ?? 0;
        const from = offset > size ? 0 : offset;
        const bytes = Buffer.alloc(size - from);
        readSync(file, bytes, { position: from });
        closeSync(file);
        const completeBytes = bytes.lastIndexOf('\n') + 1;
        nextOffsets.set(ino, from + completeBytes);
        return completeBytes ? bytes.toString('utf8', 0, completeBytes - 1).split('\n') : [];
      });
    offsets = nextOffsets;
    return entries.flatMap(parseEntry).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  };
}

function format({ time, level, service, message, ...fields }: Entry) {
  const details = Object.entries(fields).map(
    ([name, value]) =>
      ` ${paint('dim', `${name}=`)}${escapeControls(typeof value === 'string' ? value : JSON.stringify(value))}`,
  );
  const style = ({ error: 'red', warn: 'yellow' } as const)[level] ?? 'dim';
  const when = paint('dim', new Date(time).toLocaleString('sv'));
  return `${when} ${paint(style, level.padEnd(5))} ${paint('cyan', service)} ${escapeControls(message)}${details.join('')}`;
}

export const define: Verb = (command, context) => {
  const { home, language } = context;
  const texts = runningTexts[language];
  command
    .argument('[service]')
    .option('-f, --follow', texts.help.follow)
    .option('-n, --lines <count>', texts.help.lines, wholeNumber(language), 50)
    .option('--json', cliTexts[language].json)
    .examples('caraka ctl logs', `caraka ctl logs channel-${EXAMPLE_CHANNEL} -f`)
    .action(async (typed: string | undefined, { follow, lines, json }) => {
      if (!follow && !loggedServices(home).length) return printError(texts.noLogs(home.logs));
      const chosen = typed && [pickService(context, typed, loggedServices(home))];
      const read = createReader(home);
      const next = () => read(chosen || loggedServices(home));
      const show = (entry: Entry) => print(json ? JSON.stringify(entry) : format(entry));
      const past = next();
      past.slice(Math.max(0, past.length - lines)).forEach(show);
      while (follow) {
        await sleep(FOLLOW_MS);
        next().forEach(show);
      }
    });
};
