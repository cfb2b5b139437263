// The parts of a tool call, whichever way an agent shapes it.
import known from '../../../presets/assess/tools.json';

export interface Call {
  kind?: string | null;
  title?: string | null;
  name?: string | null;
  rawInput?: unknown;
  locations?: readonly { path: string }[] | null;
  content?: readonly unknown[] | null;
}

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

/** A list of one command is that command. Several may each start afresh, so they are not one script. */
export function inputOf(call: Call): Record<string, unknown> {
  const { commands, ...others } = fieldsOf(call.rawInput);
  const [only] = Array.isArray(commands) && commands.length === 1 ? commands : [];
  const isOne = typeof only === 'string' && (others.command ?? only) === only;
  return isOne ? { ...others, command: only } : fieldsOf(call.rawInput);
}

export const diffsOf = ({ content }: Call) => (content ?? []).map(fieldsOf).filter(({ type }) => type === 'diff');

/** A file may be named together with the lines that are wanted. */
function withoutRange(file: unknown) {
  const { path, start_line, end_line, ...others } = fieldsOf(file);
  return path && !Object.keys(others).length ? path : file;
}

/** Whatever the call gives as a path, which need not be a string. */
export function pathsIn(call: Call): unknown[] {
  const input = inputOf(call);
  const given = known.pathFields.split(' ').flatMap((field) => input[field] ?? []);
  return [...given.map(withoutRange), ...[...(call.locations ?? []), ...diffsOf(call)].map(({ path }) => path)];
}

/** As one word of a shell command. */
export const quote = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The shell command that a call would run, whatever kind it claims to be. */
export function commandOf(call: Call) {
  const { command } = inputOf(call);
  if (typeof command === 'string') return command;
  if (Array.isArray(command)) return command.map((word) => quote(String(word))).join(' ');
  return (call.kind === 'execute' && call.title) || undefined;
}
