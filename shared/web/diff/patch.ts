// Reads unified diffs. The `diff` package's parser refuses a patch that was cut short and skips text between files, but
// a card's body can have both, and whoever decides on it must see every line.
import { REDACTION } from '../../scrub/spans.ts';

export interface CodeLine {
  kind: 'same' | 'added' | 'removed';
  text: string;
  /** The line's numbers before and after the change. On the side that lacks the line, the number of the next one. */
  oldLine: number;
  newLine: number;
}

type PatchLine =
  | CodeLine
  | { kind: 'hunk'; text: string; oldLine: number; newLine: number; heading: string }
  | { kind: 'noNewline' | 'other'; text: string };

const HUNK_HEADER = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?(.*)$/s;
const KIND_BY_SIGN: Record<string, CodeLine['kind']> = { ' ': 'same', '': 'same', '+': 'added', '-': 'removed' };

export const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);

const isFileHeaderAt = (lines: string[], index: number) =>
  ['--- ', '+++ ', '@@ '].every((start, offset) => lines[index + offset]?.startsWith(start));

/** Says what each line of a patch is. A hunk's counts decide where it ends, since code can look like a header. */
export function* readPatchLines(lines: string[]): Generator<PatchLine> {
  let [oldLine, newLine, oldEnd, newEnd] = [0, 0, 0, 0];
  let kind: CodeLine['kind'] | undefined;
  let headerEnd = 0;
  for (const [index, text] of lines.entries()) {
    // A hunk that has lost lines must not swallow the next file's name. Code that looks like it would end the hunk.
    if (isFileHeaderAt(lines, index) && (oldEnd - oldLine !== 1 || newEnd - newLine !== 1)) headerEnd = index + 2;
    // The scrubber takes the sign along with each line of a private key.
    const hasLostSign = text.startsWith(REDACTION);
    if (!hasLostSign) kind = index < headerEnd ? undefined : KIND_BY_SIGN[text.charAt(0)];
    if (kind && (kind === 'added' || oldLine < oldEnd) && (kind === 'removed' || newLine < newEnd)) {
      yield { kind, text: hasLostSign ? text : text.slice(1), oldLine, newLine };
      if (kind !== 'added') oldLine++;
      if (kind !== 'removed') newLine++;
      continue;
    }
    const [isHunk, oldStart, oldCount = 1, newStart, newCount = 1, heading = ''] = HUNK_HEADER.exec(text) ?? [];
    if (isHunk) {
      // An empty range is named by the line before it.
      oldLine = Number(oldStart) + (Number(oldCount) ? 0 : 1);
      newLine = Number(newStart) + (Number(newCount) ? 0 : 1);
      [oldEnd, newEnd] = [oldLine + Number(oldCount), newLine + Number(newCount)];
      yield { kind: 'hunk', text, oldLine, newLine, heading };
    } else yield { kind: text.startsWith('\\ No newline') ? 'noNewline' : 'other', text };
  }
}

/** One file of a unified diff, or a stretch of other text between files, which has no path. */
export interface PatchPart {
  path?: string;
  oldPath?: string;
  status?: 'added' | 'deleted' | 'renamed' | 'modified';
  added: number;
  removed: number;
  /** The part's lines, without the headers that name its file. */
  patch: string;
}

/** The lines of git's header that say nothing which the path and the status do not. */
const REDUNDANT_HEADER = /^(index [\da-f]+\.\.[\da-f]+( \d+)?|(new|deleted) file mode 100644)$/;

function nameFile(oldName: string, newName: string, isFromGit: boolean): Partial<PatchPart> {
  const [oldPath, path] = [oldName, newName].map((name) =>
    isFromGit ? name.replace(/^("?)[ab]\//, '$1').replace(/\t$/, '') : name,
  );
  if (oldName === '/dev/null') return { path, status: 'added' };
  if (newName === '/dev/null') return { path: oldPath, status: 'deleted' };
  return oldPath === path ? { path, status: 'modified' } : { path, oldPath, status: 'renamed' };
}

/** Splits a diff of any number of files, such as a permission card's body, into its parts. */
export function splitDiff(text: string): PatchPart[] {
  const lines = linesOf(text);
  const kinds = Array.from(readPatchLines(lines), ({ kind }) => kind);
  const parts: (Omit<PatchPart, 'patch'> & { lines: string[] })[] = [];
  const startsWith = (index: number, prefix: string) => kinds[index] === 'other' && lines[index]?.startsWith(prefix);

  for (let index = 0; index < lines.length; index++) {
    let part = parts.at(-1);
    if (startsWith(index, '--- ') && startsWith(index + 1, '+++ ')) {
      const earlierText = part && part.path === undefined ? part.lines : [];
      const gitHeaderAt = earlierText.findLastIndex((line) => line.startsWith('diff --git '));
      const gitHeader = gitHeaderAt < 0 ? [] : earlierText.splice(gitHeaderAt).slice(1);
      const [oldName = '', newName = ''] = lines.slice(index, ++index + 1).map((line) => line.slice(4));
      const notes = gitHeader.filter((line) => !REDUNDANT_HEADER.test(line));
      parts.push({ ...nameFile(oldName, newName, gitHeaderAt >= 0), added: 0, removed: 0, lines: notes });
      continue;
    }
    const kind = kinds[index];
    // Text between two hunks of one file stays with that file.
    const endsFile = kind === 'other' && part?.path !== undefined && (kinds[index + 1] ?? 'other') === 'other';
    if (!part || endsFile) {
      part = { added: 0, removed: 0, lines: [] };
      parts.push(part);
    }
    part.lines.push(lines[index] ?? '');
    if (kind === 'added' || kind === 'removed') part[kind]++;
  }
  return parts
    .filter((part) => part.path !== undefined || part.lines.length)
    .map(({ lines, ...part }) => ({ ...part, patch: lines.map((line) => `${line}\n`).join('') }));
}
