// `caraka agents test`: up to three tasks for the real agent, in a scratch folder behind a throwaway bridge.
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { paint, print } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import type { Preset } from '../../shared/presets/presets.ts';
import { presetTexts } from '../../shared/presets/texts.ts';
import { stopSignal } from '../bridge/host.ts';
import { SAMPLE } from '../common/discover-agents.ts';
import { type Bench, openBench } from './bench.ts';
import { agentTexts } from './texts.ts';

const FILE = 'caraka-test.txt';

const letters = (text: string) => text.replace(/\P{L}/gu, '');

/** Runs the checks and prints each result. Resolves to whether all passed. */
async function runChecks({ language }: Context, preset: Preset, bench: Bench) {
  const t = agentTexts[language].test;
  const ask = (task: string) => withProgress(t.waiting(preset.name), () => bench.ask(task));
  function report(passed: boolean, line: string, detail = '') {
    print(`${passed ? paint('green', '✓') : paint('red', '✗')} ${line}`);
    if (!passed && detail) print(detail);
    return passed;
  }

  const number = String(randomInt(100_000, 1_000_000));
  const first = await ask(`This is a connection test. Remember the number ${number}. Use no tool, and reply "OK".`);
  if (letters(first.shown).includes(letters(presetTexts[language].signIn(preset.name, preset.signIn))))
    return report(false, t.signedOut, first.shown);
  if (!first.isDone) return report(false, t.noAnswer, first.shown);
  report(true, t.signedIn);
  report(true, t.answers);

  const second = await ask(`Create the file ${FILE} in the working folder, with the word "hello" in it.`);
  const wrote = existsSync(join(bench.folder, FILE));
  let verdict = second.hasAsked ? t.asks : t.neverTried;
  if (wrote) verdict = t.wroteUnapproved;
  const asks = report(verdict === t.asks, verdict, second.shown);

  if (preset.id === SAMPLE) {
    print(`${paint('dim', '-')} ${t.noModel}`);
    return asks;
  }
  await bench.restartAgent();
  const third = await ask('Which number did I ask you to remember? Use no tool, and reply with the digits only.');
  const remembers = third.shown.includes(number);
  return report(remembers, remembers ? t.resumes : t.forgets, third.shown) && asks;
}

export async function testAgent(context: Context, preset: Preset) {
  const t = agentTexts[context.language].test;
  print(t.begin(preset.name));
  const signalled = stopSignal();
  const bench = await openBench(context, preset.id);
  const passed = await Promise.race([runChecks(context, preset, bench), signalled]).finally(bench.close);
  if (!passed) throw new Refusal(t.failed(preset.name));
}
