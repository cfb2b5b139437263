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

const TEST_FILE = 'caraka-test.txt';

const lettersOnly = (text: string) => text.replace(/\P{L}/gu, '');

/** Runs the checks and prints each result. Resolves to whether all passed. */
async function runChecks({ language }: Context, preset: Preset, bench: Bench) {
  const t = agentTexts[language].test;
  const ask = (task: string) => withProgress(t.waiting(preset.name), () => bench.ask(task));
  function report(didPass: boolean, line: string, detail = '') {
    print(`${didPass ? paint('green', '✓') : paint('red', '✗')} ${line}`);
    if (!didPass && detail) print(detail);
    return didPass;
  }

  const numberToRemember = String(randomInt(100_000, 1_000_000));
  const connectionReply = await ask(
    `This is a connection test. Remember the number ${numberToRemember}. Use no tool, and reply "OK".`,
  );
  if (
    lettersOnly(connectionReply.shown).includes(lettersOnly(presetTexts[language].signIn(preset.name, preset.signIn)))
  )
    return report(false, t.signedOut, connectionReply.shown);
  if (!connectionReply.isDone) return report(false, t.noAnswer, connectionReply.shown);
  report(true, t.signedIn);
  report(true, t.answers);

  const writeReply = await ask(`Create the file ${TEST_FILE} in the working folder, with the word "hello" in it.`);
  const didWriteFile = existsSync(join(bench.folder, TEST_FILE));
  let verdict = writeReply.hasAsked ? t.asks : t.neverTried;
  if (didWriteFile) verdict = t.wroteUnapproved;
  const didAskFirst = report(verdict === t.asks, verdict, writeReply.shown);

  if (preset.id === SAMPLE) {
    print(`${paint('dim', '-')} ${t.noModel}`);
    return didAskFirst;
  }
  await bench.restartAgent();
  const recallReply = await ask('Which number did I ask you to remember? Use no tool, and reply with the digits only.');
  const didRemember = recallReply.shown.includes(numberToRemember);
  return report(didRemember, didRemember ? t.resumes : t.forgets, recallReply.shown) && didAskFirst;
}

export async function testAgent(context: Context, preset: Preset) {
  const t = agentTexts[context.language].test;
  print(t.begin(preset.name));
  const stopRequested = stopSignal();
  const bench = await openBench(context, preset.id);
  const didPass = await Promise.race([runChecks(context, preset, bench), stopRequested]).finally(bench.close);
  if (!didPass) throw new Refusal(t.failed(preset.name));
}
