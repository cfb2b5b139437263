// A line `MEDIA:<path>` in an answer only offers the file. An agent cannot make Caraka send one.
import { runTexts } from '../../../shared/texts/runs.ts';
import { type ChoiceKind, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { orderJob } from '../outbox/outbox.ts';
import { placeFor } from '../sessions/sessions.ts';
import type { Run } from './runs.ts';

const MOST_OFFERS = 5;

export const mediaChoice: ChoiceKind<{ workspace: string; path: string }> = {
  name: 'media',
  decide(gw, { payload, place }) {
    orderJob(gw, { type: 'export', ...payload }, { place });
    return runTexts[gw.language].sendingFile(payload.path);
  },
};

export function offerMedia(gw: Gateway, run: Run, answer: string) {
  const texts = runTexts[gw.language];
  const paths = new Set(
    Array.from(answer.matchAll(/^MEDIA:(.{1,1024})$/gm), ([, path = '']) => path.trim()).filter(Boolean),
  );
  for (const path of [...paths].slice(0, MOST_OFFERS)) {
    offer(gw, mediaChoice, {
      place: placeFor(gw, run),
      principal: run.sender,
      text: texts.offersFile(path),
      options: [{ value: 'send', label: texts.sendButton }],
      payload: { workspace: run.workspace, path },
      quiet: true,
    });
  }
}
