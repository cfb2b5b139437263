export interface Scrubber {
  scrub(text: string): string;
  /** For text that comes in chunks. `push` returns what is now safe to show, and `end` the rest. */
  stream(): { push(chunk: string): string; end(): string };
}

export function createScrubber(secrets: string[]): Scrubber {
  const scrub = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  return {
    scrub,
    stream() {
      let held = '';
      return {
        push(chunk) {
          const [, safe = '', unfinished = ''] = /^(.*\s)?(\S*)$/s.exec(held + chunk) ?? [];
          held = unfinished;
          return scrub(safe);
        },
        end: () => scrub(held),
      };
    },
  };
}
