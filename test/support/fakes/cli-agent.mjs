// A one-shot agent: `node cli-agent.mjs FOLDER [--file PATH] [--thread ID] [PROMPT]`, else with its prompt on stdin.
// It logs each call to FOLDER/calls.ndjson, prints JSON lines, and does what the prompt's first word says.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

const options = { file: { type: 'string' }, thread: { type: 'string' }, sandbox: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [folder, argument] = positionals;
const prompt = argument ?? (values.file ? readFileSync(values.file, 'utf8') : await text(process.stdin));
const thread = values.thread ?? randomUUID();
const history = join(folder, `${thread}.thread`);
const print = (event) => console.log(JSON.stringify(event));
const pointed = /in the file (\S+)\. /.exec(prompt)?.[1];
const call = { ...values, prompt, pointed: pointed && readFileSync(pointed, 'utf8'), cwd: process.cwd() };
appendFileSync(join(folder, 'calls.ndjson'), `${JSON.stringify(call)}\n`);

if (values.thread && !existsSync(history)) {
  console.error(`No conversation found with session ID: ${thread}`);
  process.exit(1);
}
appendFileSync(history, '.');
console.log('A newer version is out.');
print({ thread });

const [verb, word] = prompt.split(' ');
if (verb === 'write') writeFileSync(word, 'written\n');
if (verb === 'fail') print({ failure: 'Not logged in' });
else if (verb === 'crash') {
  console.error('Out of cheese');
  process.exit(3);
} else if (verb === 'hang') {
  process.on('SIGTERM', () => writeFileSync(join(folder, 'terminated'), ''));
  spawn('sh', ['-c', `trap "" TERM; exec sleep ${word}`], { detached: true, stdio: 'ignore' });
  print({ say: 'Working on it. ' });
  setTimeout(() => process.exit(), 60_000);
} else print({ say: `Turn ${readFileSync(history).length}.` });
