// The chat at a keyboard: a prompt that stays at the bottom, with work in progress just above it.
import { clearScreenDown, createInterface, cursorTo, type Key, moveCursor } from 'node:readline';
import stringWidth from 'fast-string-width';
import type { Language } from '../../shared/base/catalogue.ts';
import { paint, print } from '../../shared/cli-kit/output.ts';
import type { Block } from '../../shared/markdown/tree.ts';
import { rejectButtonOf } from './choices.ts';
import * as look from './look.ts';
import { createTerminal } from './terminal.ts';
import { terminalTexts } from './texts.ts';

const PREVIEW_ROWS = 6;
/** Asks the terminal to mark where a paste starts and ends, however slowly it arrives. */
const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' };
const DOUBLE_CTRL_C_WINDOW_MS = 2000;

export function keyboardChat(language: Language) {
  const texts = terminalTexts[language];
  const { stdin: input, stdout: output } = process;
  const editor = createInterface({ input, output, prompt: '', historySize: 200 });
  const terminal = createTerminal(language, { print: printAbove, preview, onChoice });
  let isOpen = true;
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
    if (!isOpen) return;
    const choice = terminal.choices.current;
    const rowsAbovePrompt = choice && rejectButtonOf(choice) ? [] : progressRows;
    const promptSymbol = choice
      ? paint('yellow', `${texts.choose(choice.buttons.length)} ›`)
      : paint(['bold', 'red'], '›');
    editor.setPrompt([...rowsAbovePrompt, `${unsentLines.length ? paint('dim', '…') : promptSymbol} `].join('\n'));
    editor.prompt(true);
  }

  function writeAbove(text: string) {
    const { rows } = editor.getCursorPos();
    eraseRows(rows);
    // readline starts its redraw by moving up `rows` lines, so leave that many blank lines for it.
    output.write(text + '\n'.repeat(rows));
    redraw();
  }

  function printAbove(text: string) {
    if (isOpen) writeAbove(`${text}\n\n`);
    else print(`${text}\n`);
  }

  function preview(blocks?: Block[]) {
    const maxRows = Math.max(1, Math.min(PREVIEW_ROWS, output.rows - 4));
    progressRows = blocks ? [...look.progressTail(blocks, maxRows), ''] : [];
    redraw();
  }

  /** Clears a typed number when the active card changes, so that it cannot answer a card that it was not meant for. */
  function onChoice() {
    const { current } = terminal.choices;
    if (current !== lastActiveChoice && /^\s*\d+\s*$/.test(editor.line)) clearLine();
    lastActiveChoice = current;
    redraw();
  }

  function clearLine() {
    editor.write(null, { ctrl: true, name: 'e' });
    editor.write(null, { ctrl: true, name: 'u' });
  }

  function sendUnsentLines() {
    // A paste that does not end in a new line is finished by Enter.
    if (isPasting || editor.line) return;
    const text = unsentLines.splice(0).join('\n');
    if (!text.trim()) return redraw();
    if (isOpen) writeAbove('\n');
    void terminal.enter(text);
  }

  function onLine(line: string) {
    // readline leaves its whole prompt on screen, progress included. Only the typed line should stay.
    const rows = editor.getPrompt().split('\n');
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
    if (!isOpen) return;
    isOpen = false;
    eraseRows(editor.getCursorPos().rows);
    output.write(BRACKETED_PASTE.off);
    editor.close();
  }

  let interruptedAt = -Infinity;
  /** Ctrl-C clears the typed text if there is any, else stops the running task, else exits. */
  async function interrupt() {
    isPasting = false;
    if (editor.line || unsentLines.splice(0).length) {
      clearLine();
      return redraw();
    }
    const isSecondCtrlC = performance.now() - interruptedAt < DOUBLE_CTRL_C_WINDOW_MS;
    interruptedAt = performance.now();
    if (isSecondCtrlC || !(await terminal.isBusy())) return close();
    await terminal.enter('/stop');
  }

  const editorClosed = new Promise((resolve) => editor.on('close', resolve));
  editor.on('close', close).on('line', onLine).on('SIGINT', interrupt);
  input.on('keypress', onKey);
  output.write(BRACKETED_PASTE.on);

  async function converse() {
    redraw();
    await editorClosed;
  }

  return { terminal, converse, close };
}
