import { wrapAnsi } from 'fast-wrap-ansi';
import { messageOf } from '../../shared/base/errors.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { escapeControls, paint, print } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import type { Context, Verb } from '../../shared/cli-kit/verb.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { savedEnvironment } from '../../shared/runtime/environment.ts';
import type { CheckFinding, Report } from './check.ts';
import { CHECKS, type CheckName } from './checks.ts';
import { doctorTexts } from './texts.ts';

const STATUS_ICONS = { ok: ['green', '✔'], fixed: ['green', '✔'], warn: ['yellow', '!'], fail: ['red', '✖'] } as const;

async function runCheck(context: Context, check: CheckName, shouldFix: boolean) {
  const findings: CheckFinding[] = [];
  const createReporter = (status: CheckFinding['status']) => (message: string, repair?: () => void) => {
    findings.push({ status, message, repair });
  };
  const report: Report = { ok: createReporter('ok'), warn: createReporter('warn'), fail: createReporter('fail') };
  try {
    await CHECKS[check](context, report);
    for (const finding of shouldFix ? findings : []) {
      finding.repair?.();
      if (finding.repair) finding.status = 'fixed';
    }
  } catch (error) {
    report.fail(messageOf(error));
  }
  return findings.map(({ status, message, repair }) => ({
    check,
    status,
    message,
    fixable: Boolean(repair) && status !== 'fixed',
  }));
}

/** Runs every check. If the bridge is running, the checks use the environment that it was started with. */
async function runChecks(context: Context, shouldFix: boolean) {
  const texts = doctorTexts[context.language];
  const shellEnvironment = process.env;
  if (readBridge(context.home).running) process.env = savedEnvironment(context.home) ?? shellEnvironment;
  const checkResults = [];
  for (const check of Object.keys(CHECKS) as CheckName[])
    checkResults.push(...(await withProgress(texts.titles[check], () => runCheck(context, check, shouldFix))));
  process.env = shellEnvironment;
  return checkResults;
}

function printResults({ language }: Context, results: Awaited<ReturnType<typeof runChecks>>) {
  const texts = doctorTexts[language];
  const titleColumnWidth = Math.max(...Object.values(texts.titles).map((title) => title.length)) + 4;
  for (const { check, status, message, fixable } of results) {
    const [colour, mark] = STATUS_ICONS[status];
    const findingText = escapeControls(
      expandCommands([message, fixable && texts.fixable, status === 'fixed' && texts.fixed].filter(Boolean).join(' ')),
    );
    const lines = process.stdout.columns
      ? wrapAnsi(findingText, process.stdout.columns - titleColumnWidth)
      : findingText;
    const indentedLines = lines.replaceAll('\n', `\n${' '.repeat(titleColumnWidth)}`);
    print(`${paint(colour, mark)} ${texts.titles[check].padEnd(titleColumnWidth - 2)}${indentedLines}`);
  }
  const countWithStatus = (statusToCount: string) => results.filter(({ status }) => status === statusToCount).length;
  print(`\n${paint('bold', texts.summary(countWithStatus('fail'), countWithStatus('warn')))}`);
}

export const defineVerb: Verb = (command, context) =>
  command
    .option('--fix', doctorTexts[context.language].fixFlag)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka doctor', 'caraka doctor --fix')
    .action(async ({ fix: shouldFix = false, json }) => {
      const checks = await runChecks(context, shouldFix);
      const isHealthy = checks.every(({ status }) => status !== 'fail');
      if (json) print(JSON.stringify({ healthy: isHealthy, checks }, null, 2));
      else printResults(context, checks);
      if (!isHealthy) process.exitCode = 1;
    });
