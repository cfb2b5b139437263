// The interactive terminal chat. The input prompt stays at the bottom, with the running task's progress just above it.
import { clearScreenDown, createInterface, cursorTo, type Key, moveCursor } from 'node:readline';
import stringWidth from 'fast-string-width';
import type { Language } from '../../shared/base/catalogue.ts';
import { paint, print } from '../../shared/cli-kit/output.ts';
import type { Block } from '../../shared/markdown/tree.ts';
import { rejectButtonOf } from './choices.ts';
import * as look from './look.ts';
import { createTerminal } from './terminal.ts';
import { terminalTexts } from './texts.ts';

const MAX_PREVIEW_ROWS = 6;
/** Asks the terminal to mark where a paste starts and ends, however slowly it arrives. */
const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' };
const DOUBLE_CTRL_C_WINDOW_MS = 2000;

export function createKeyboardChat(language: Language) {
  const texts = terminalTexts[language];
  const { stdin: input, stdout: output } = process;
  const lineEditor = createInterface({ input, output, prompt: '', historySize: 200 });
  const terminal = createTerminal(language, {
    print: printAbovePrompt,
    preview: showPreview,
    onChoice: onActiveChoiceChanged,
  });
  let isPromptOpen = true;
  let progressRows: string[] = [];
  let lastActiveChoice: unknown;
  const unsentLines: string[] = [];
  let isPasting = false;

  function eraseRows(rowsUp: number) {
    moveCursor(output, 0, -rowsUp);
    cursorTo(output, 0);
    clearScreenDown(output);
  }

  function redraw() {
    if (!isPromptOpen) return;
    const choice = terminal.choices.current;
    const rowsAbovePrompt = choice && rejectButtonOf(choice) ? [] : progressRows;
    const promptSymbol = choice
      ? paint('yellow', `${texts.choose(terminal.numberedButtons().length)} ›`)
      : paint(['bold', 'red'], '›');
    const inputRow = `${unsentLines.length ? paint('dim', '…') : promptSymbol} `;
    lineEditor.setPrompt([...rowsAbovePrompt, inputRow].join('\n'));
    lineEditor.prompt(true);
  }

  function writeAbovePrompt(text: string) {
    const { rows } = lineEditor.getCursorPos();
    eraseRows(rows);
    // readline starts its redraw by moving up `rows` lines, so leave that many blank lines for it.
    output.write(text + '\n'.repeat(rows));
    redraw();
  }

  function printAbovePrompt(text: string) {
    if (isPromptOpen) writeAbovePrompt(`${text}\n\n`);
    else print(`${text}\n`);
  }

  function showPreview(blocks?: Block[]) {
    const maxRows = Math.max(1, Math.min(MAX_PREVIEW_ROWS, output.rows - 4));
    progressRows = blocks ? [...look.lastProgressRows(blocks, maxRows), ''] : [];
    redraw();
  }

  /** Clears a half-typed number when another card becomes active, so that the user cannot answer the wrong card. */
  function onActiveChoiceChanged() {
    const current = terminal.numberedButtons().at(-1)?.button;
    if (current !== lastActiveChoice && /^\s*\d+\s*$/.test(lineEditor.line)) clearTypedText();
    lastActiveChoice = current;
    redraw();
  }

  function clearTypedText() {
    lineEditor.write(null, { ctrl: true, name: 'e' });
    lineEditor.write(null, { ctrl: true, name: 'u' });
  }

  function sendUnsentLines() {
    // Wait while a paste is arriving or its last line is unfinished. The user then presses Enter to send all of it.
    if (isPasting || lineEditor.line) return;
    const text = unsentLines.splice(0).join('\n');
    if (!text.trim()) return redraw();
    if (isPromptOpen) writeAbovePrompt('\n');
    void terminal.enter(text);
  }

  function onLine(line: string) {
    // After Enter, readline leaves the prompt on screen, including the progress rows above it. Erase all of that, and
    // print only the line that the user typed.
    const rows = lineEditor.getPrompt().split('\n');
    const typedRow = `${rows.pop()}${line}`;
    eraseRows(rows.length + Math.ceil(stringWidth(typedRow) / (output.columns || 80)));
    if (line.trim() || unsentLines.length) print(typedRow);
    unsentLines.push(line);
    redraw();
    // In a terminal that does not mark pastes, the lines that arrive in one read are sent as one message.
    setImmediate(sendUnsentLines);
  }

  function onKey(_text: string | undefined, { name }: Key) {
    if (name === 'paste-start') isPasting = true;
    if (name !== 'paste-end') return;
    isPasting = false;
    sendUnsentLines();
  }

  function close() {
    if (!isPromptOpen) return;
    isPromptOpen = false;
    eraseRows(lineEditor.getCursorPos().rows);
    output.write(BRACKETED_PASTE.off);
    lineEditor.close();
  }

  let lastCtrlCAt = -Infinity;
  /** Ctrl-C clears the typed text if there is any, else stops the running task, else exits. */
  async function interrupt() {
    isPasting = false;
    if (lineEditor.line || unsentLines.splice(0).length) {
      clearTypedText();
      return redraw();
    }
    const isSecondCtrlC = performance.now() - lastCtrlCAt < DOUBLE_CTRL_C_WINDOW_MS;
    lastCtrlCAt = performance.now();
    if (isSecondCtrlC || !(await terminal.isBusy())) return close();
    await terminal.enter('/stop');
  }

  const editorClosed = new Promise((resolve) => lineEditor.on('close', resolve));
  lineEditor.on('close', close).on('line', onLine).on('SIGINT', interrupt);
  input.on('keypress', onKey);
  output.write(BRACKETED_PASTE.on);

  async function converse() {
    redraw();
    await editorClosed;
  }

  return { terminal, converse, close };
}
