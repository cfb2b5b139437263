/** Shows `label` in a terminal while `work` runs. `work` may report its progress as a number from 0 to 1. */
export async function withProgress<Value>(label: string, work: (report: (fraction: number) => void) => Value) {
  function showStatusLine(text: string) {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  }
  showStatusLine(`${label}…`);
  try {
    return await work((fraction) => showStatusLine(`${label}… ${Math.floor(fraction * 100)}%`));
  } finally {
    showStatusLine('');
  }
}
