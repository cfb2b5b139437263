// Works out which paths a `find` command would print, delete or hand to another command. A test that is not understood
// may be true or false, so the result can hold too many paths. It leaves out dependencies and build output.

import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { AccessChecker } from '../../../../assess/access-checker.ts';
import { nameMatcher } from '../../../../assess/globs.ts';
import { isDependencyOrBuild, relativeIfInside, resolveSymlinks } from '../../../../assess/paths.ts';
import { type Argument, literal, UNKNOWN } from './arguments.ts';

interface Entry {
  /** The path as `find` prints it. */
  path: string;
  realPath: string;
  kind: 'file' | 'folder' | 'link';
}

/** What `find` does with one entry. Without `entry`, it stands for any entry but dependencies and build output. */
interface Visit {
  entry?: Entry;
  isSelected?: boolean;
  isPruned?: boolean;
}

/** Returns undefined if the result is not known. `isReached` is false if `find` may stop short of this expression. */
type Expression = (visit: Visit, isReached: boolean) => boolean | undefined;

const RUNS_COMMAND = /^-(?:exec|execdir|ok|okdir)$/;
const TAKES_NO_VALUE = /^-(?:depth|xdev|mount|follow|true|false|readable|writable|executable|nouser|nogroup|quit)$/;
const KIND_BY_TYPE: Record<string, string> = { f: 'file', d: 'folder', l: 'link' };

function parseTest(name: string, value: string): Expression {
  const matches = nameMatcher(value, name.startsWith('-i') ? 'i' : '');
  if (/^-i?name$/.test(name)) {
    const resultForAnyEntry = isDependencyOrBuild(value) ? false : undefined;
    return ({ entry }) => (entry ? matches(basename(entry.path)) : resultForAnyEntry);
  }
  if (value.includes('[') || value.includes(UNKNOWN)) return () => undefined;
  if (/^-i?(?:path|wholename)$/.test(name)) return ({ entry }) => entry && matches(entry.path);
  if (name === '-type' && value in KIND_BY_TYPE) return ({ entry }) => entry && entry.kind === KIND_BY_TYPE[value];
  return () => undefined;
}

/** Joins expressions with "and" (`stopsAt` false) or with "or" (`stopsAt` true). */
const chain =
  (expressions: Expression[], stopsAt: boolean): Expression =>
  (visit, isReached) => {
    let isKnown = true;
    for (const expression of expressions) {
      const result = expression(visit, isReached && isKnown);
      if (result === stopsAt) return stopsAt;
      isKnown &&= result !== undefined;
    }
    return isKnown ? !stopsAt : undefined;
  };

const select: Expression = (visit) => {
  visit.isSelected = true;
  return true;
};

/** Parses the expression of a `find` command, and takes its arguments off `rest`. */
function parseExpression(rest: Argument[]) {
  const commands: Argument[][] = [];
  const depths = new Map<string, number>();
  let hasAction = false;

  function parseTerm(): Expression {
    const name = rest.shift()?.text ?? '';
    if (name === '(') return parseAlternatives();
    if (name === '!' || name === '-not') {
      const negated = parseTerm();
      return (visit, isReached) => {
        const result = negated(visit, isReached);
        return result === undefined ? undefined : !result;
      };
    }
    if (RUNS_COMMAND.test(name)) {
      const end = rest.findIndex(({ text }) => text === ';' || text === '+');
      commands.push(rest.splice(0, end + 1).slice(0, -1));
    } else if (name === '-delete') commands.push(['rm', '{}'].map(literal));
    if (RUNS_COMMAND.test(name) || /^-(?:delete|print0?|ls)$/.test(name)) {
      hasAction = true;
      return select;
    }
    if (name === '-prune')
      return (visit, isReached) => {
        visit.isPruned ||= isReached;
        return true;
      };
    if (name === '-empty') return ({ entry }) => entry && entry.kind === 'file' && !lstatSync(entry.realPath).size;
    if (name === '-a' || name === '-and') return () => true;
    if (TAKES_NO_VALUE.test(name)) return () => undefined;
    const value = rest.shift()?.text ?? '';
    if (!/^-m(?:in|ax)depth$/.test(name)) return parseTest(name, value);
    depths.set(name, Number(value));
    return () => true;
  }

  function parseAlternatives(): Expression {
    const alternatives: Expression[][] = [[]];
    while (rest.length && rest[0]?.text !== ')') {
      if (/^-or?$/.test(rest[0]?.text ?? '')) {
        rest.shift();
        alternatives.push([]);
      } else alternatives.at(-1)?.push(parseTerm());
    }
    rest.shift();
    return chain(
      alternatives.map((terms) => chain(terms, false)),
      true,
    );
  }

  const expression = parseAlternatives();
  return { expression: hasAction ? expression : chain([expression, select], false), commands, depths };
}

/** The paths that a `find` with these arguments selects, and the commands that it runs on them. */
export function readFind(checker: AccessChecker, folder: string, args: Argument[]) {
  const rest = args.filter(({ text }, index) => index > 0 || !/^-[HLPE]$/.test(text));
  const expressionStart = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  const roots = rest.splice(0, expressionStart < 0 ? rest.length : expressionStart);
  const { expression, commands, depths } = parseExpression(rest);

  function evaluate(entry?: Entry) {
    const visit: Visit = { entry };
    expression(visit, true);
    return visit;
  }

  function* search(entry: Entry, depth: number): Generator<string> {
    const { path, realPath, kind } = entry;
    const { isSelected, isPruned } = depth < (depths.get('-mindepth') ?? 0) ? ({} as Visit) : evaluate(entry);
    if (isSelected) yield path;
    if (kind !== 'folder' || isPruned || depth >= (depths.get('-maxdepth') ?? Infinity)) return;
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
  const found: Argument = {
    text: UNKNOWN,
    values: () => (evaluate().isSelected ? startPaths().flatMap(searchFrom) : []),
  };
  return { found, commands };
}
