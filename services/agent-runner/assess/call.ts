// Reads the command, paths and diffs out of a tool call. Agents put them in different fields.
import knownTools from '../../../presets/assess/tools.json';

export interface ToolCall {
  kind?: string | null;
  title?: string | null;
  name?: string | null;
  rawInput?: unknown;
  locations?: readonly { path: string }[] | null;
  content?: readonly unknown[] | null;
}

/** Whether the value is a JSON object. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A copy of an object's fields. Anything that is not an object has none. */
export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

/** Every string in a JSON value, at any depth. */
export const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(fieldsOf(value)).flatMap(stringsIn);

/**
 * The call's input fields. A `commands` list with one entry becomes `command`. A longer list is left as it is: each
 * entry may run in a new shell, so they cannot be checked as one script.
 */
export function inputOf(call: ToolCall): Record<string, unknown> {
  const { commands, ...otherFields } = fieldsOf(call.rawInput);
  const [onlyCommand] = Array.isArray(commands) && commands.length === 1 ? commands : [];
  const isSingleCommand = typeof onlyCommand === 'string' && (otherFields.command ?? onlyCommand) === onlyCommand;
  return isSingleCommand ? { ...otherFields, command: onlyCommand } : fieldsOf(call.rawInput);
}

export const diffsOf = ({ content }: ToolCall) => (content ?? []).map(fieldsOf).filter(({ type }) => type === 'diff');

/** Reduces `{ path, start_line, end_line }` to its path. Any other value is returned unchanged. */
function withoutLineRange(file: unknown) {
  const { path, start_line, end_line, ...otherFields } = fieldsOf(file);
  return path && !Object.keys(otherFields).length ? path : file;
}

/** Every value that the call gives as a path. The values are not validated, so some may not be strings. */
export function pathsIn(call: ToolCall): unknown[] {
  const input = inputOf(call);
  const inputPaths = knownTools.pathFields.split(' ').flatMap((field) => input[field] ?? []);
  return [
    ...inputPaths.map(withoutLineRange),
    ...[...(call.locations ?? []), ...diffsOf(call)].map(({ path }) => path),
  ];
}

/** Quotes text so that a shell reads it as one word. */
export const shellQuote = (word: string) =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The shell command that the call would run, if any. A `command` field counts whatever the call's `kind` is. */
export function commandOf(call: ToolCall) {
  const { command } = inputOf(call);
  if (typeof command === 'string') return command;
  if (Array.isArray(command)) return command.map((word) => shellQuote(String(word))).join(' ');
  if (call.kind === 'execute' && call.title) return call.title;
  return undefined;
}
