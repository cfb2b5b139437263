import { runTexts } from '../../services/gateway/core/runs/texts.ts';

/** Whether these are the labels of a progress message's buttons, by which a test tells it from a card. */
export const onlyStops = (labels: string[]) =>
  labels.length === 1 && Object.values(runTexts).some(({ stopButton }) => stopButton === labels[0]);
