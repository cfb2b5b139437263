// The messages about what a turn changed in a workspace, and about taking it back.
import * as z from 'zod/v4';
import { Done, fact, order } from './define.ts';
import { Id, Text, tagged } from './values.ts';

export const changeRequests = [
  fact('run.evidence', {
    from: ['runner'],
    about: 'What a turn changed. It follows `run.ended`, so that git never delays an answer.',
    params: {
      run: Id,
      files: z.number(),
      added: z.number(),
      removed: z.number(),
      /**
       * How the checkpoints from the turn's start and end compare. `differ` also covers a change in git alone, such as
       * a commit, with no file changed. `uncounted` means that both exist, but comparing them failed.
       */
      checkpoints: z.enum(['same', 'differ', 'uncounted', 'missing']),
      failedCommands: z.number(),
    },
  }),
];

/** `targets` are the ids of the runs to take back, newest first, or the id of one earlier undo. */
const undoParams = { workspace: Id, targets: z.array(Id).min(1) };

/** `text` describes in markdown what an undo would do. `digest` is a hash that identifies exactly that plan. */
const UndoPlan = tagged('plan', { text: z.string(), digest: z.string() });

export const changeOrders = [
  order('diff', {
    to: 'runner',
    about:
      'Gives a summary of the changes, and the patch. `against` is a revision as the user typed it. `nothing` says why there is none.',
    params: { workspace: Id, against: z.string().optional() },
    results: [Text, tagged('nothing', { text: z.string() })],
  }),
  order('diff.turn', {
    to: 'runner',
    about: "Like `diff`, for the changes between a run's two checkpoints.",
    params: { workspace: Id, run: Id },
    results: [Text],
  }),
  order('evidence.flush', {
    to: 'runner',
    about: 'Is settled once `run.evidence` has been sent for every turn that has ended in the workspace.',
    params: { workspace: Id },
    results: [Done],
  }),
  order('undo.plan', {
    to: 'runner',
    about: 'Says what taking back `targets` would do: runs, newest first, or one earlier undo.',
    params: undoParams,
    results: [UndoPlan],
  }),
  order('undo', {
    to: 'runner',
    about:
      'Carries out the plan that has `digest`, only once for each `id`. If the plan has changed, it only gives the new `plan`.',
    params: { ...undoParams, id: Id, digest: z.string() },
    /** `paths` lists the first few restored files. They are named in the agent's next prompt. */
    results: [tagged('undone', { text: z.string(), paths: z.array(z.string()) }), UndoPlan],
  }),
];
