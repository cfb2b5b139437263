// Everything that a request would do, as the text of its card.
import { stringify } from 'yaml';
import * as z from 'zod/v4';
import type { PermissionRequest } from '../../../../shared/wire/runner.ts';
import { fieldsOf, inputOf } from '../../assess/call.ts';
import { type Call, commandOf } from '../../assess/index.ts';
import { showEdit, showPath } from './diff.ts';
import type { CardTexts } from './texts.ts';

const Edit = z.object({
  type: z.literal('diff'),
  path: z.string(),
  oldText: z.string().nullish(),
  newText: z.string(),
});
const Words = z.object({ content: z.object({ text: z.string() }) });

/** Inputs that change nothing about what is done. */
const INCIDENTAL = ['description', 'timeout'];
/** Switches that are off unless said. Any other `false` may be what turns a guard off. */
const OFF_BY_DEFAULT = /^(replace_?all|run_in_background|dangerously)/i;

export interface View {
  workspace: string;
  texts: CardTexts;
  /** Whether a file that the request names may be shown for context. */
  mayRead(path: string): boolean;
}

/** One comment line for each input that the rest of the card does not show. */
function otherInputs(call: Call, isShown: (key: string, value: unknown) => boolean) {
  return Object.entries(inputOf(call))
    .filter(([key, value]) => value != null && !INCIDENTAL.includes(key) && !isShown(key, value))
    .filter(([key, value]) => value !== false || !OFF_BY_DEFAULT.test(key))
    .map(([key, value]) => `# ${JSON.stringify(key).slice(1, -1)}: ${JSON.stringify(value)}`);
}

export function bodyOf(
  call: Call,
  { workspace, texts, mayRead }: View,
): { form: PermissionRequest['form']; body: string } {
  const content = call.content ?? [];
  const edits = content.flatMap((item) => Edit.safeParse(item).data ?? []);
  const words = content.flatMap((item) => Words.safeParse(item).data?.content.text ?? []);
  const command = commandOf(call);
  const input = fieldsOf(call.rawInput);

  if (command !== undefined || edits.length) {
    const edited = edits.flatMap(({ path, oldText, newText }) => [path, oldText, newText]);
    const notes = otherInputs(call, (key, value) => {
      if (key === 'command') return typeof value === 'string' || Array.isArray(value);
      if (/^(cwd|workdir)$/.test(key)) return value === workspace;
      return edits.length > 0 && (/^(file)?diff$/.test(key) || edited.includes(value as string));
    });
    // With no input, the words beside a command are all that says where it runs.
    const remarks = call.rawInput == null ? words.map((text) => text.replace(/^/gm, '# ')) : [];
    const diffs = edits.map((edit) => showEdit(edit, workspace, mayRead(edit.path), texts.replacesFile));
    const body = [...notes, ...remarks, ...(command === undefined ? [] : [command]), ...diffs].join('\n');
    return { form: command === undefined ? 'diff' : 'command', body };
  }

  const plan = typeof input.plan === 'string' ? input.plan : words.join('\n\n');
  if (call.kind === 'switch_mode' && plan.trim()) return { form: 'plan', body: plan };

  const named = Object.values(input);
  const paths = (call.locations ?? []).filter(({ path }) => !named.includes(path));
  const hasInput = typeof call.rawInput === 'object' ? named.length > 0 : call.rawInput !== undefined;
  const parts = hasInput ? [stringify(call.rawInput, { lineWidth: 0 }).trimEnd()] : [call.title ?? call.name, ...words];
  return { form: 'other', body: [...parts, ...paths.map(({ path }) => showPath(workspace, path))].join('\n') };
}
