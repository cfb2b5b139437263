// A person in a private workspace: looks at its files after each attempt, and then may take the task back.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { undoTexts } from '../../services/gateway/features/undo/texts.ts';
import { plural } from '../../shared/base/amounts.ts';
import { until } from '../support/until.ts';
import { PATIENCE } from './bridge.ts';
import type { Random } from './random.ts';
import { changedNames, type Files, type Post, type Story, type Task } from './record.ts';

const { undoButton, redoButton, undone, redone } = undoTexts.en;

/** What a person can do in the chat of their task. */
export interface Hands {
  write(text: string): void;
  tap(card: Post, label: string): void;
}

function filesIn(folder: string): Files {
  const names = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** Call it before the task is given. */
export function watchChanges(task: Task, folder: string, story: Story) {
  const { prompt, workspace } = task;
  const firstPost = story.posts.length;
  const before = filesIn(folder);
  /** How the evidence line of each attempt that changed something must begin. */
  const evidence: string[] = [];
  let after = before;

  function find(what: string, place: string, matches: (post: Post) => boolean, from = firstPost) {
    const posts = () => story.posts.slice(from).filter((post) => post.place === place);
    const explain = () => `The chat has: ${JSON.stringify(posts().map(({ text }) => text.slice(0, 200)))}`;
    return until(`${what} of ${prompt} in ${workspace}`, () => posts().find(matches), { ...PATIENCE, explain });
  }

  async function reverse(command: string, label: string, report: string, expected: Files, place: string, hands: Hands) {
    const from = story.posts.length;
    hands.write(command);
    const isPlan = ({ text, buttons }: Post) => label in buttons && text.includes(` in ${workspace}?`);
    const card = await find(`the card for ${command}`, place, isPlan, from);
    const tappedAt = Date.now();
    hands.tap(card, label);
    await find(`the result of ${command}`, place, ({ text }) => text.includes(report), from);
    story.reversals.push({ name: `${command} of ${prompt}`, workspace, tappedAt, expected, found: filesIn(folder) });
  }

  return {
    attemptEnded() {
      const files = filesIn(folder);
      const { length } = changedNames(after, files);
      if (length) evidence.push(`📊 ${plural(length, 'file')} changed`);
      after = files;
    },
    /** `/undo` goes out at once, so it races the evidence line. */
    async taskEnded(place: string, random: Random, hands: Hands) {
      if (evidence.length && random.chance(0.7)) {
        await reverse(`/undo ${evidence.length}`, undoButton, undone(''), before, place, hands);
        if (random.chance(0.3)) await reverse('/redo', redoButton, redone(''), after, place, hands);
      }
      const seen = new Set<Post>();
      for (const line of evidence)
        seen.add(await find(`"${line}"`, place, (post) => post.text.includes(line) && !seen.has(post)));
    },
  };
}
