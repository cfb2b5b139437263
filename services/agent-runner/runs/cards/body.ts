// Builds the body of an approval card, which must show everything that the request would do.

import { stringify } from 'yaml';
import * as z from 'zod/v4';
import { withReadableToolNames } from '../../../../shared/base/tool-names.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import { fieldsOf, inputOf } from '../../assess/call.ts';
import { commandOf, type ToolCall } from '../../assess/index.ts';
import { showEdit, showPath } from './diff.ts';
import type { CardTexts } from './texts.ts';

const Edit = z.object({
  type: z.literal('diff'),
  path: z.string(),
  oldText: z.string().nullish(),
  newText: z.string(),
});
const TextBlock = z.object({ content: z.object({ text: z.string() }) });

/** The input fields in which agents say why they make a call. */
const REASON_INPUTS = ['justification', 'description'];
/** Input fields that do not affect what the call does. */
const IGNORED_INPUTS = [...REASON_INPUTS, 'timeout'];
/** Flags whose default is false, so `false` need not be shown. Any other `false` could be turning a safeguard off. */
const FLAGS_OFF_BY_DEFAULT = /^(replace_?all|run_in_background|dangerously)/i;

export interface BodyOptions {
  workspace: string;
  texts: CardTexts;
  /** Whether a file that the request names may be shown for context. */
  mayRead(path: string): boolean;
}

export const agentReasonOf = (call: ToolCall) =>
  REASON_INPUTS.map((key) => inputOf(call)[key]).find((value) => typeof value === 'string');

/** One comment line for each input that the rest of the card does not show. */
function unshownInputLines(call: ToolCall, isShown: (key: string, value: unknown) => boolean) {
  return Object.entries(inputOf(call))
    .filter(([key, value]) => value != null && !IGNORED_INPUTS.includes(key) && !isShown(key, value))
    .filter(([key, value]) => value !== false || !FLAGS_OFF_BY_DEFAULT.test(key))
    .map(([key, value]) => `# ${JSON.stringify(key).slice(1, -1)}: ${JSON.stringify(value)}`);
}

export function buildCardBody(
  call: ToolCall,
  { workspace, texts, mayRead }: BodyOptions,
): { form: PermissionRequest['form']; body: string } {
  const content = call.content ?? [];
  const edits = content.flatMap((item) => Edit.safeParse(item).data ?? []);
  const textBlocks = content.flatMap((item) => TextBlock.safeParse(item).data?.content.text ?? []);
  const command = commandOf(call);
  const input = fieldsOf(call.rawInput);

  if (command !== undefined || edits.length) {
    const valuesShownInDiffs = edits.flatMap(({ path, oldText, newText }) => [path, oldText, newText]);
    const inputComments = unshownInputLines(call, (key, value) => {
      if (key === 'command') return typeof value === 'string' || Array.isArray(value);
      if (/^(cwd|workdir)$/.test(key)) return value === workspace;
      return edits.length > 0 && (/^(file)?diff$/.test(key) || valuesShownInDiffs.includes(value as string));
    });
    // If the call has no input fields, show its text blocks as comments. They may be the only place that names the
    // command's working folder.
    const textComments = call.rawInput == null ? textBlocks.map((text) => text.replace(/^/gm, '# ')) : [];
    const diffs = edits.map((edit) => showEdit(edit, workspace, mayRead(edit.path), texts.replacesFile));
    const body = [...inputComments, ...textComments, ...(command === undefined ? [] : [command]), ...diffs].join('\n');
    return { form: command === undefined ? 'diff' : 'command', body };
  }

  const plan = typeof input.plan === 'string' ? input.plan : textBlocks.join('\n\n');
  if (call.kind === 'switch_mode' && plan.trim()) return { form: 'plan', body: plan };

  const inputValues = Object.values(input);
  const paths = (call.locations ?? []).filter(({ path }) => !inputValues.includes(path));
  const hasInput = typeof call.rawInput === 'object' ? inputValues.length > 0 : call.rawInput !== undefined;
  const bodyLines = hasInput
    ? [stringify(call.rawInput, { lineWidth: 0 }).trimEnd()]
    : [withReadableToolNames(call.title ?? call.name ?? ''), ...textBlocks];
  return { form: 'other', body: [...bodyLines, ...paths.map(({ path }) => showPath(workspace, path))].join('\n') };
}
