import { expect, it } from 'vitest';
import { intakeTexts } from '../../../services/gateway/features/intake/texts.ts';

it.each([
  [1, 'more than 1 message in'],
  [20, 'more than 20 messages in'],
])('words a limit of %i messages a minute', (limit, words) => expect(intakeTexts.en.slowDown(limit)).toContain(words));
