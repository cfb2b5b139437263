// Voice notes: turned into text by a command that the user names in the config.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Feature } from '../../feature.ts';
import { withScratch } from '../../git/scratch.ts';
import { runTexts } from '../../runs/texts.ts';
import { transcribe } from './transcribe.ts';

export const voice: Feature = ({ service, blobs }) => ({
  async transcribe({ file }) {
    const recording = await blobs.open(file.blob);
    if (!recording) return { type: 'failed', text: runTexts[service.config.language].noAttachment(file.name) };
    return withScratch(service.home, async ({ folder }) => {
      const path = join(folder, 'recording');
      await writeFile(path, recording.pieces, { mode: 0o600 });
      return transcribe(service, path);
    });
  },
});
