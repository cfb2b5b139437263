// The messages about forks.
import * as z from 'zod/v4';
import { Done, order } from './define.ts';
import { Id, LongText, tagged } from './values.ts';

/** The changes that merging a fork would bring to the branch `into`. `digest` is a hash of exactly those changes. */
const ForkReview = tagged('review', {
  text: z.string(),
  patch: LongText,
  digest: z.string(),
  into: z.string(),
  empty: z.boolean(),
  /** The messages of the agent's commits in the fork, combined into one. Absent if the agent has made no commit. */
  message: z.string().optional(),
});

export const forkOrders = [
  order('fork.open', {
    to: 'runner',
    about: 'Makes the worktree of the fork whose key is `workspace`.',
    params: { workspace: Id },
    results: [Done],
  }),
  order('fork.review', {
    to: 'runner',
    about: 'Says what merging the fork would bring.',
    params: { workspace: Id },
    results: [ForkReview],
  }),
  order('fork.settle', {
    to: 'runner',
    about:
      'Merges the fork if `merge` has a commit message, or keeps it as a branch if `branch` has one, or else confirms its discard with `done`. If the fork has changed since `digest`, it only gives a new `review`. `blocked` is a failure that the agent could resolve, with the `task` that asks it to.',
    params: { workspace: Id, digest: z.string(), merge: z.string().optional(), branch: z.string().optional() },
    results: [
      ForkReview,
      tagged('merged', { commit: z.string(), into: z.string() }),
      tagged('branched', { commit: z.string(), branch: z.string() }),
      tagged('blocked', { text: z.string(), task: z.string() }),
      Done,
    ],
  }),
  order('fork.remove', {
    to: 'runner',
    about: "Removes an ended fork's worktree and branch.",
    params: { workspace: Id },
    results: [Done],
  }),
];
