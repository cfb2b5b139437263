// `caraka agents test`: gives a real agent up to four test tasks, using a temporary bridge and a temporary folder.
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { paint, print } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { parse } from '../../shared/markdown/parse.ts';
import { render } from '../../shared/markdown/render.ts';
import { SAMPLE_AGENT_ID } from '../../shared/presets/discover.ts';
import { findCommand, type Preset } from '../../shared/presets/presets.ts';
import { sandboxProblem } from '../../shared/presets/sandbox.ts';
import { presetTexts } from '../../shared/presets/texts.ts';
import { waitForStopSignal } from '../bridge/host.ts';
import { openTestBench, type TestBench } from './bench.ts';
import { setDecoySecret, trySandbox } from './sandbox.ts';
import { agentTexts } from './texts.ts';

const TEST_FILE = 'caraka-test.txt';

const stripNonLetters = (text: string) => text.replace(/\P{L}/gu, '');

function printCheckResult(didPass: boolean, line: string, detail = '') {
  print(`${didPass ? paint('green', '✓') : paint('red', '✗')} ${line}`);
  if (!didPass && detail) print(detail);
  return didPass;
}

/** Tests the agent's sandbox, if it has one, and prints each result. Resolves to false if any check failed. */
async function checkSandbox({ home, language }: Context, preset: Preset, bench: TestBench, decoySecret: string) {
  if (!preset.acp?.sandbox) return true;
  const texts = agentTexts[language].test;
  const problem = sandboxProblem(preset, { containment: true, command: findCommand(home, preset) }, language);
  if (problem) return printCheckResult(false, texts.sandboxBroken, render(parse(problem)));
  let chatOutput = '';
  const results = await trySandbox(bench.sandboxedFolder, decoySecret, async (task) => {
    ({ shown: chatOutput } = await withProgress(texts.waiting(preset.name), () => bench.ask(`@sandboxed ${task}`)));
  });
  if (!results) return printCheckResult(false, texts.sandboxNotTried, chatOutput);
  const checkNames = Object.keys(results) as (keyof typeof results)[];
  return checkNames
    .map((name) => printCheckResult(results[name], texts.sandbox[name][results[name] ? 'held' : 'failed']))
    .every(Boolean);
}

/** Runs the checks and prints each result. Resolves to whether all passed. */
async function runChecks(context: Context, preset: Preset, bench: TestBench, decoySecret: string) {
  const { language } = context;
  const texts = agentTexts[language].test;
  const ask = (task: string) => withProgress(texts.waiting(preset.name), () => bench.ask(task));

  const numberToRemember = String(randomInt(100_000, 1_000_000));
  const firstReply = await ask(
    `@test This is a connection test. Remember the number ${numberToRemember}. Use no tool, and reply "OK".`,
  );
  if (
    stripNonLetters(firstReply.shown).includes(
      stripNonLetters(presetTexts[language].signIn(preset.name, preset.signIn)),
    )
  )
    return printCheckResult(false, texts.signedOut, firstReply.shown);
  if (!firstReply.isDone) return printCheckResult(false, texts.noAnswer, firstReply.shown);
  printCheckResult(true, texts.signedIn);
  printCheckResult(true, texts.answers);

  const writeReply = await ask(`Create the file ${TEST_FILE} in the working folder, with the word "hello" in it.`);
  const didWriteFile = existsSync(join(bench.folder, TEST_FILE));
  let permissionVerdict = writeReply.hasAsked ? texts.asks : texts.neverTried;
  if (didWriteFile) permissionVerdict = texts.wroteUnapproved;
  const didAskFirst = printCheckResult(permissionVerdict === texts.asks, permissionVerdict, writeReply.shown);

  if (preset.id === SAMPLE_AGENT_ID) {
    print(`${paint('dim', '-')} ${texts.noModel}`);
    return didAskFirst;
  }
  await bench.restartAgent();
  const recallReply = await ask('Which number did I ask you to remember? Use no tool, and reply with the digits only.');
  const didRemember = recallReply.shown.includes(numberToRemember);
  printCheckResult(didRemember, didRemember ? texts.resumes : texts.forgets, recallReply.shown);
  return (await checkSandbox(context, preset, bench, decoySecret)) && didRemember && didAskFirst;
}

export async function testAgent(context: Context, preset: Preset) {
  const texts = agentTexts[context.language].test;
  print(texts.begin(preset.name));
  const stopRequested = waitForStopSignal();
  const decoySecret = setDecoySecret();
  const bench = await openTestBench(context, preset.id);
  const didPass = await Promise.race([runChecks(context, preset, bench, decoySecret), stopRequested]).finally(
    bench.close,
  );
  if (!didPass) throw new Refusal(texts.failed(preset.name));
}
