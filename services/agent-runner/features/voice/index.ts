// Voice notes: turned into text by a command that the user names in the config.
import type { Feature } from '../../feature.ts';
import { transcribe } from './transcribe.ts';

export const voice: Feature = ({ service }) => ({
  transcribe: ({ file }) => transcribe(service, file),
});
