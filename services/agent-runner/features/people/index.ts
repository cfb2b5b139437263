// Writes the person of a confirmed invitation into config.yaml.
import { messageOf } from '../../../../shared/base/errors.ts';
import { hasAddition, problemOfAddition } from '../../../../shared/config/additions.ts';
import { literal } from '../../../../shared/markdown/write.ts';
import type { Feature } from '../../feature.ts';

export const people: Feature = ({ service }) => ({
  async 'person.add'({ addition }) {
    const { editConfig } = await import('../../../../shared/cli-kit/config-file.ts');
    try {
      const edit = editConfig(service.home, service.channels);
      // The order comes again if the runner was killed before it could answer.
      if (hasAddition(edit.before, addition)) return { type: 'done' };
      const problem = problemOfAddition(edit.before, addition);
      if (problem) return { type: 'failed', text: literal(problem) };
      edit.addToPeople(addition);
      edit.save();
      return { type: 'done' };
    } catch (error) {
      return { type: 'failed', text: literal(service.scrubber.scrub(messageOf(error))) };
    }
  },
});
