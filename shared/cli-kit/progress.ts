/** Says what is going on while `work` runs, in a terminal only. `work` may add how far it has come, from 0 to 1. */
export async function withProgress<Value>(label: string, work: (report: (share: number) => void) => Value) {
  const show = (text: string) => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  show(`${label}…`);
  try {
    return await work((share) => show(`${label}… ${Math.floor(share * 100)}%`));
  } finally {
    show('');
  }
}
