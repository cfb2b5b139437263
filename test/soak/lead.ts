// The lead: an operator who gives no tasks, but edits the config, ends lasting grants and allows more spending.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { grantTexts } from '../../services/gateway/features/approvals/grants/texts.ts';
import { configEditTexts } from '../../services/gateway/features/config/texts.ts';
import { until } from '../support/until.ts';
import { type Bridge, PATIENCE } from './bridge.ts';
import { type Edit, FIRST_EDIT } from './config.ts';
import type { People } from './people.ts';
import type { Platform } from './platforms/platform.ts';
import { type Random, randomFor } from './random.ts';
import { bystanderAt, GRANTABLE, type Post, type Story, WORKSPACES } from './record.ts';

const { applyButton } = configEditTexts.en;
const RAISE_BUTTON = /^Allow \$.* more$/;
const LISTED_GRANT = new RegExp(`^(\\d)\\. .*${GRANTABLE.byTap}`, 'm');

export function createLead(seed: number, bridge: Bridge, platforms: Platform[], people: People, story: Story) {
  const inbox: Post[] = [];
  const cardsSeen = new Set<string>();
  let edit = FIRST_EDIT;
  let chores = Promise.resolve();
  let raises = Promise.resolve();

  /** Does something, and waits for the message that it brings. */
  function replyTo(act: () => void, what: string, matches: (post: Post) => boolean) {
    inbox.length = 0;
    act();
    return until(what, () => inbox.find(matches), PATIENCE);
  }

  async function saveConfig(change: Partial<Edit>) {
    edit = { ...edit, ...change, serial: edit.serial + 1 };
    const hash = bridge.saveConfig(edit);
    const latest = `SELECT detail ->> 'sha256' AS hash FROM audit
      WHERE event = 'config.applied' ORDER BY id DESC LIMIT 1`;
    await bridge.poll(
      `edit ${edit.serial} to be applied`,
      () => bridge.query<{ hash: string }>(latest)[0]?.hash === hash,
    );
  }

  const moveGrants = (random: Random) => saveConfig({ grantedIn: [random.pick(WORKSPACES), random.pick(WORKSPACES)] });

  async function breakAndMend(random: Random) {
    const breakConfig = () => writeFileSync(bridge.home.config, 'workspaces: [');
    await replyTo(breakConfig, 'the report of a broken config', ({ text }) => text.includes('has an error'));
    await moveGrants(random);
  }

  async function restartChannel() {
    const pid = await until('the channel', () => bridge.pidOf('channel-telegram'), PATIENCE);
    await saveConfig({ hasSpareGroup: !edit.hasSpareGroup });
    await until('the channel to follow the config', () => (bridge.pidOf('channel-telegram') ?? pid) !== pid, PATIENCE);
  }

  const hasLastingGrant = () => bridge.query(`SELECT 1 FROM grants WHERE term = 'lasting'`).length > 0;
  const countEndedGrants = () => bridge.query(`SELECT 1 FROM audit WHERE event = 'trust.closed'`).length;

  async function endGrant() {
    if (!hasLastingGrant()) return;
    const ask = () => platforms.map((platform) => platform.writeAsLead?.('/grants'));
    const list = await replyTo(ask, 'the list of grants', ({ text }) => LISTED_GRANT.test(text));
    const endedBefore = countEndedGrants();
    list.tap(grantTexts.en.endButton(Number(LISTED_GRANT.exec(list.text)?.[1])));
    await bridge.poll('a grant to end', () => countEndedGrants() > endedBefore);
  }

  /** The turns that were cut off get their next scripts while nothing runs, since they go on by themselves. */
  async function allowMore(card: Post, label: string) {
    await bridge.poll('every turn to stop', () => !bridge.query(`SELECT 1 FROM runs WHERE state = 'running'`).length);
    await people.planForParkedRuns();
    await sleep(randomFor(seed, 'raise', story.raises.length).below(500));
    story.raises.push(Date.now());
    card.tap(label);
  }

  const CHORES = [moveGrants, endGrant, restartChannel, moveGrants, endGrant, breakAndMend];

  return {
    read(post: Post) {
      const reader = bystanderAt(post);
      const [button] = Object.values(post.buttons);
      if (!reader || cardsSeen.has(button)) return;
      if (button) cardsSeen.add(button);
      // An edit is held while nothing shows that agents are contained. It then needs the reviewer's tap too.
      if (applyButton in post.buttons) post.tap(applyButton);
      if (reader !== 'lead') return;
      inbox.push(post);
      const label = Object.keys(post.buttons).find((each) => RAISE_BUTTON.test(each));
      if (label) raises = raises.then(() => allowMore(post, label));
      raises.catch(() => {});
    },
    startChore(index: number) {
      chores = chores.then(() => CHORES[index % CHORES.length](randomFor(seed, 'chore', index)));
      chores.catch(() => {});
    },
    /** Leaves the grants as they were at first, so that both calm stretches have as many cards. */
    async finishChores() {
      await Promise.all([chores, raises]);
      while (hasLastingGrant()) await endGrant();
      await saveConfig({ grantedIn: FIRST_EDIT.grantedIn });
    },
  };
}
export type Lead = ReturnType<typeof createLead>;
