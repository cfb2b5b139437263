// The licence notices of the packages whose code is in the bundles.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map(read);
  if (!texts.length) texts.push(`The package has no licence file. Its author: ${author?.name ?? author ?? 'unnamed'}.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

export function notices({ outputs }) {
  const files = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const all = new Set([...folders].map(noticeOf).sort());
  return `${["Caraka's bundles contain code from these packages.", ...all].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
