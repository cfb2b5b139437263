import { expandTilde } from '../../../../shared/base/home.ts';
import { killGroup } from '../../../../shared/base/process.ts';
import { shorten } from '../../../../shared/markdown/write.ts';
import { withoutCarakaVariables } from '../../../../shared/runtime/environment.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { INLINE_CHARS } from '../../../../shared/wire/values.ts';
import { voiceTexts } from './texts.ts';

const TRANSCRIBE_TIMEOUT_MINUTES = 5;

/** What whisper prints for a recording with no speech in it. */
const SILENCE_MARKER = /\[BLANK_AUDIO\]/g;

async function runTranscriber(program: string, args: string[], cwd: string) {
  const { execa } = await import('execa');
  const child = execa(program, args, {
    cwd,
    env: withoutCarakaVariables(process.env),
    extendEnv: false,
    stdin: 'ignore',
    maxBuffer: { stdout: INLINE_CHARS },
    reject: false,
    // The command is often a script. In its own process group, it can be killed together with its children.
    detached: true,
  });
  function killProcessGroup() {
    if (child.pid) killGroup(child.pid);
  }
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    killProcessGroup();
  }, TRANSCRIBE_TIMEOUT_MINUTES * 60_000);
  process.once('exit', killProcessGroup);
  const result = await child;
  clearTimeout(timer);
  process.off('exit', killProcessGroup);
  return { result, timedOut };
}

/** Runs the configured command on a recording. The transcript is plain text, not markdown. */
export async function transcribe({ config, home, scrubber }: Service, path: string): Promise<ResultOf<'transcribe'>> {
  const texts = voiceTexts[config.language];
  const failureResult = (text: string): ResultOf<'transcribe'> => ({ type: 'failed', text });
  const command = config.voice?.command;
  if (!command) return failureResult(texts.notSetUp);

  const commandWords = command.some((word) => word.includes('{file}')) ? command : [...command, '{file}'];
  const [program = '', ...args] = commandWords.map((word) => expandTilde(word).replaceAll('{file}', () => path));
  const { result, timedOut } = await runTranscriber(program, args, home.root);
  if (timedOut) return failureResult(texts.tooSlow(TRANSCRIBE_TIMEOUT_MINUTES));
  if (result.code === 'ENOENT' || result.code === 'EACCES') return failureResult(texts.cannotStart(program));
  if (result.isMaxBuffer) return failureResult(texts.tooLong);

  const lastErrorLine = shorten(
    scrubber
      .scrub(result.stderr ?? '')
      .trim()
      .split('\n')
      .at(-1) ?? '',
    300,
  );
  if (result.failed)
    return failureResult(texts.failed(program, lastErrorLine || String(result.signal ?? `exit ${result.exitCode}`)));
  const text = scrubber.scrub(result.stdout).replace(SILENCE_MARKER, '').replace(/\s+/g, ' ').trim();
  return text ? { type: 'text', text } : failureResult(texts.silent);
}
