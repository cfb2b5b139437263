import { wrapAnsi } from 'fast-wrap-ansi';
import { messageOf } from '../../shared/base/errors.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { escapeControls, paint, print } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import type { Context, Verb } from '../../shared/cli-kit/verb.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { savedEnvironment } from '../../shared/runtime/environment.ts';
import type { Finding, Report } from './check.ts';
import { CHECKS, type CheckName } from './checks.ts';
import { doctorTexts } from './texts.ts';

const MARKS = { ok: ['green', '✔'], fixed: ['green', '✔'], warn: ['yellow', '!'], fail: ['red', '✖'] } as const;

async function runCheck(context: Context, check: CheckName, fix: boolean) {
  const findings: Finding[] = [];
  const reporter = (status: Finding['status']) => (message: string, repair?: () => void) => {
    findings.push({ status, message, repair });
  };
  const report: Report = { ok: reporter('ok'), warn: reporter('warn'), fail: reporter('fail') };
  try {
    await CHECKS[check](context, report);
    for (const finding of fix ? findings : []) {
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
async function runChecks(context: Context, fix: boolean) {
  const t = doctorTexts[context.language];
  const shellEnvironment = process.env;
  if (readBridge(context.home).running) process.env = savedEnvironment(context.home) ?? shellEnvironment;
  const results = [];
  for (const check of Object.keys(CHECKS) as CheckName[])
    results.push(...(await withProgress(t.titles[check], () => runCheck(context, check, fix))));
  process.env = shellEnvironment;
  return results;
}

function show({ language }: Context, results: Awaited<ReturnType<typeof runChecks>>) {
  const t = doctorTexts[language];
  const indent = Math.max(...Object.values(t.titles).map((title) => title.length)) + 4;
  for (const { check, status, message, fixable } of results) {
    const [colour, mark] = MARKS[status];
    const text = escapeControls(
      expandCommands([message, fixable && t.fixable, status === 'fixed' && t.fixed].filter(Boolean).join(' ')),
    );
    const lines = process.stdout.columns ? wrapAnsi(text, process.stdout.columns - indent) : text;
    print(
      `${paint(colour, mark)} ${t.titles[check].padEnd(indent - 2)}${lines.replaceAll('\n', `\n${' '.repeat(indent)}`)}`,
    );
  }
  const count = (wanted: string) => results.filter(({ status }) => status === wanted).length;
  print(`\n${paint('bold', t.summary(count('fail'), count('warn')))}`);
}

export const define: Verb = (command, context) =>
  command
    .option('--fix', doctorTexts[context.language].fixFlag)
    .option('--json', cliTexts[context.language].json)
    .examples('caraka doctor', 'caraka doctor --fix')
    .action(async ({ fix = false, json }) => {
      const checks = await runChecks(context, fix);
      const healthy = checks.every(({ status }) => status !== 'fail');
      if (json) print(JSON.stringify({ healthy, checks }, null, 2));
      else show(context, checks);
      if (!healthy) process.exitCode = 1;
    });
