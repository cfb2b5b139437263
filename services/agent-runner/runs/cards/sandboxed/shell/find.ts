// Works out which paths a `find` command would print, delete or pass to another command. The result may hold too many
// paths, since an unsupported test such as `-mtime` is assumed to match. Dependencies and build output are left out.

import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { AccessChecker } from '../../../../assess/access-checker.ts';
import { nameMatcher } from '../../../../assess/globs.ts';
import { isDependencyOrBuild, relativeIfInside, resolveSymlinks } from '../../../../assess/paths.ts';
import { type Argument, literalArgument, UNKNOWN_TEXT } from './arguments.ts';

interface FolderEntry {
  /** The path as `find` prints it. */
  path: string;
  realPath: string;
  kind: 'file' | 'folder' | 'link';
}

/**
 * Whether `find` selects or prunes one file or folder. With no `entry`, the verdict says whether it could select
 * anything other than dependencies and build output.
 */
interface EntryVerdict {
  entry?: FolderEntry;
  isSelected?: boolean;
  isPruned?: boolean;
}

/**
 * Evaluates part of a `find` expression for one entry, and returns undefined if the result is not known.
 * `isSurelyReached` is false if an earlier test may have short-circuited this part.
 */
type FindExpression = (verdict: EntryVerdict, isSurelyReached: boolean) => boolean | undefined;

const EXEC_ACTION = /^-(?:exec|execdir|ok|okdir)$/;
const OPTION_WITHOUT_VALUE =
  /^-(?:depth|xdev|mount|follow|true|false|readable|writable|executable|nouser|nogroup|quit)$/;
const KIND_BY_TYPE: Record<string, string> = { f: 'file', d: 'folder', l: 'link' };

function parseTest(name: string, value: string): FindExpression {
  const matchesPattern = nameMatcher(value, name.startsWith('-i') ? 'i' : '');
  if (/^-i?name$/.test(name)) {
    const resultWithoutEntry = isDependencyOrBuild(value) ? false : undefined;
    return ({ entry }) => (entry ? matchesPattern(basename(entry.path)) : resultWithoutEntry);
  }
  if (value.includes('[') || value.includes(UNKNOWN_TEXT)) return () => undefined;
  if (/^-i?(?:path|wholename)$/.test(name)) return ({ entry }) => entry && matchesPattern(entry.path);
  if (name === '-type' && value in KIND_BY_TYPE) return ({ entry }) => entry && entry.kind === KIND_BY_TYPE[value];
  return () => undefined;
}

/** Combines `find` expressions with "and" if `shortCircuitValue` is false, or with "or" if it is true. */
const combineExpressions =
  (expressions: FindExpression[], shortCircuitValue: boolean): FindExpression =>
  (verdict, isSurelyReached) => {
    let areAllResultsKnown = true;
    for (const expression of expressions) {
      const result = expression(verdict, isSurelyReached && areAllResultsKnown);
      if (result === shortCircuitValue) return shortCircuitValue;
      areAllResultsKnown &&= result !== undefined;
    }
    return areAllResultsKnown ? !shortCircuitValue : undefined;
  };

const selectEntry: FindExpression = (verdict) => {
  verdict.isSelected = true;
  return true;
};

/** Parses the expression of a `find` command. The parsed arguments are removed from `remainingArgs`. */
function parseExpression(remainingArgs: Argument[]) {
  const commands: Argument[][] = [];
  const depthLimits = new Map<string, number>();
  let hasAction = false;

  function parseTerm(): FindExpression {
    const name = remainingArgs.shift()?.text ?? '';
    if (name === '(') return parseAlternatives();
    if (name === '!' || name === '-not') {
      const innerExpression = parseTerm();
      return (verdict, isSurelyReached) => {
        const result = innerExpression(verdict, isSurelyReached);
        return result === undefined ? undefined : !result;
      };
    }
    if (EXEC_ACTION.test(name)) {
      const terminatorIndex = remainingArgs.findIndex(({ text }) => text === ';' || text === '+');
      commands.push(remainingArgs.splice(0, terminatorIndex + 1).slice(0, -1));
    } else if (name === '-delete') commands.push(['rm', '{}'].map(literalArgument));
    if (EXEC_ACTION.test(name) || /^-(?:delete|print0?|ls)$/.test(name)) {
      hasAction = true;
      return selectEntry;
    }
    if (name === '-prune')
      return (verdict, isSurelyReached) => {
        verdict.isPruned ||= isSurelyReached;
        return true;
      };
    if (name === '-empty') return ({ entry }) => entry && entry.kind === 'file' && !lstatSync(entry.realPath).size;
    if (name === '-a' || name === '-and') return () => true;
    if (OPTION_WITHOUT_VALUE.test(name)) return () => undefined;
    const value = remainingArgs.shift()?.text ?? '';
    if (!/^-m(?:in|ax)depth$/.test(name)) return parseTest(name, value);
    depthLimits.set(name, Number(value));
    return () => true;
  }

  function parseAlternatives(): FindExpression {
    const alternatives: FindExpression[][] = [[]];
    while (remainingArgs.length && remainingArgs[0]?.text !== ')') {
      if (/^-or?$/.test(remainingArgs[0]?.text ?? '')) {
        remainingArgs.shift();
        alternatives.push([]);
      } else alternatives.at(-1)?.push(parseTerm());
    }
    remainingArgs.shift();
    return combineExpressions(
      alternatives.map((terms) => combineExpressions(terms, false)),
      true,
    );
  }

  const expression = parseAlternatives();
  return {
    expression: hasAction ? expression : combineExpressions([expression, selectEntry], false),
    commands,
    depthLimits,
  };
}

/** The paths that a `find` with these arguments selects, and the commands that it runs on them. */
export function simulateFind(checker: AccessChecker, folder: string, args: Argument[]) {
  const remainingArgs = args.filter(({ text }, index) => index > 0 || !/^-[HLPE]$/.test(text));
  const expressionStart = remainingArgs.findIndex(({ text }) => /^[-(!]/.test(text));
  const roots = remainingArgs.splice(0, expressionStart < 0 ? remainingArgs.length : expressionStart);
  const { expression, commands, depthLimits } = parseExpression(remainingArgs);

  function evaluate(entry?: FolderEntry) {
    const verdict: EntryVerdict = { entry };
    expression(verdict, true);
    return verdict;
  }

  function* search(entry: FolderEntry, depth: number): Generator<string> {
    const { path, realPath, kind } = entry;
    const { isSelected, isPruned } =
      depth < (depthLimits.get('-mindepth') ?? 0) ? ({} as EntryVerdict) : evaluate(entry);
    if (isSelected) yield path;
    if (kind !== 'folder' || isPruned || depth >= (depthLimits.get('-maxdepth') ?? Infinity)) return;
    if (depth > 0 && isDependencyOrBuild(basename(path))) return;
    for (const [name, kind] of checker.listFolder(realPath, path))
      yield* search({ path: `${path.replace(/\/$/, '')}/${name}`, realPath: join(realPath, name), kind }, depth + 1);
  }

  function searchFrom(path: string) {
    const realPath = resolveSymlinks(folder, path);
    if (!realPath || relativeIfInside(checker.root, realPath) === undefined) return [];
    const kind = checker.kindOnDisk(realPath);
    return kind ? [...search({ path, realPath, kind }, 0)] : [];
  }

  const startPaths = () => (roots.length ? roots.flatMap((root) => root.values()) : ['.']);
  const foundPaths: Argument = {
    text: UNKNOWN_TEXT,
    values: () => (evaluate().isSelected ? startPaths().flatMap(searchFrom) : []),
  };
  return { foundPaths, commands };
}
