// Works out from the config who must vote on a choice, and which votes still count. Nothing of this is stored with the
// choice, so an edit of the config applies to open cards at once.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { type Person, TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import { type Action, may } from '../../../../shared/config/rights.ts';
import type { Gateway } from '../../kernel/context.ts';
import { findSession } from '../conversations/store.ts';
import { directChatOf, findPerson, isPermitted } from '../people/access.ts';
import { needsSecondTap, secondApproversOf } from '../people/second-tap.ts';
import { type Choice, kindOf, optionsOf, unsealChoice } from './kind.ts';
import { awaitedGroups, type Quorum, sufficientSets } from './quorum.ts';
import { type ChoiceRow, type Delivery, votesOf } from './store.ts';

/** The fields that say who may decide a choice. They are known before it is stored. */
export type Question = Pick<Choice, 'kind' | 'channel' | 'principal' | 'session' | 'payload'>;

export const ownerOf = (gw: Gateway, { channel, principal }: Pick<Choice, 'channel' | 'principal'>) =>
  findPerson(gw, channel, principal);

/** Who reads a card, and where. */
export type Reader = Pick<Delivery, 'channel' | 'recipient' | 'room'>;

export const recipientOf = (gw: Gateway, { channel, recipient }: Reader) => findPerson(gw, channel, recipient);

/** The name to store beside a person's id. Someone without an entry in `people` has none. */
export const storedNameOf = (person: Person | undefined) => (person?.hasEntry ? person.name : null);

/** The slug of the workspace that the choice concerns. Undefined if it concerns none, or all. */
export function workspaceOfChoice(gw: Gateway, choice: Question) {
  const kind = kindOf(gw, choice);
  if (kind?.needs === 'administer') return undefined;
  const workspace = kind?.workspaceOf?.(choice.payload) ?? findSession(gw, choice.session)?.workspace;
  return workspace && mainWorkspaceOf(workspace);
}

/** The direct chats in which a person may vote on a card that arose elsewhere. Nobody is asked in the terminal. */
export const chatsForVoting = (gw: Gateway, person: Person, needs: Action = 'read') =>
  person.accounts
    .map(directChatOf)
    .filter(
      (chat) =>
        chat.channel !== TERMINAL_ACCOUNT.channel && isPermitted(gw, chat, needs === 'read' ? 'read' : 'approve'),
    );

export interface ChoiceQuorum extends Quorum {
  /** The deciders who are operators and are not asked unless the card is addressed or escalated to them. */
  standIns: Person[];
}

/** The votes that the option with this value needs. */
export function quorumOf(gw: Gateway, choice: Question, value: string): ChoiceQuorum {
  const { needs = 'read', isHighStakes: isHighStakesOption } = kindOf(gw, choice) ?? {};
  const workspace = workspaceOfChoice(gw, choice);
  const owner = ownerOf(gw, choice);
  const canVote = (person: Person, action: Action) =>
    may(person, action, { workspace }) && (person === owner || chatsForVoting(gw, person, needs).length > 0);
  const othersWhoMay = (action: Action) =>
    gw.people.all.filter((person) => person !== owner && canVote(person, action));
  // A choice that concerns no single workspace may name any of them, and change its rules.
  const canSecond = (person: Person) =>
    canVote(person, 'approve') &&
    (workspace || gw.config.workspaces.every(({ slug }) => may(person, 'read', { workspace: slug })));
  const isHighStakes = Boolean(isHighStakesOption?.(choice.payload, value));
  const seconds = isHighStakes ? secondApproversOf(gw, workspace)?.filter(canSecond) : undefined;
  const withDeciders = (asked: Person[], standIns: Person[] = []) => ({
    deciders: [...asked, ...standIns],
    standIns,
    seconds,
    isHighStakes,
  });

  const self = owner && canVote(owner, needs) ? [owner] : [];
  if (needs === 'operate' || needs === 'administer') return withDeciders(self, othersWhoMay(needs));
  if (!self.length) {
    const isGuest = needs === 'approve' && may(owner, 'change', { workspace });
    return withDeciders(isGuest ? othersWhoMay('approve') : []);
  }
  // Nobody stands in for the owner where two taps are needed, since that could make one of them unnecessary.
  return withDeciders(self, isHighStakes && needsSecondTap(gw, owner, workspace) ? [] : othersWhoMay('operate'));
}

export const canBeDecided = (gw: Gateway, choice: Question, value: string) =>
  sufficientSets(quorumOf(gw, choice, value)).length > 0;

/**
 * The choice's votes that still count, oldest first. A vote lapses when its id no longer belongs to the same person, or
 * when that person votes for another option.
 */
export function validVotesOf(gw: Gateway, choice: Choice) {
  const votes = votesOf(gw, choice.id).flatMap((vote) => {
    const person = findPerson(gw, vote.channel, vote.voter);
    return person && storedNameOf(person) === vote.person ? { ...vote, person } : [];
  });
  return votes.filter(({ person, value }) => votes.findLast((vote) => vote.person === person)?.value === value);
}

/** The state of the vote on one option. The default is the option that was last voted for, or else the first. */
export function tallyOf(gw: Gateway, choice: Choice, optionValue?: string) {
  const allVotes = validVotesOf(gw, choice);
  const value = optionValue ?? allVotes.at(-1)?.value ?? optionsOf(choice)[0]?.value ?? '';
  const quorum = quorumOf(gw, choice, value);
  const votes = allVotes.filter((vote) => vote.value === value);
  const isAsked = (person: Person) =>
    !quorum.standIns.includes(person) ||
    quorum.seconds?.includes(person) ||
    votes.some((vote) => vote.person === person);
  const awaited = awaitedGroups(quorum, votes).map((group) => (group.some(isAsked) ? group.filter(isAsked) : group));
  return { value, quorum, votes, awaited };
}
export type Tally = ReturnType<typeof tallyOf>;

export const isVoter = ({ deciders, seconds = [] }: Quorum, person: Person | undefined) =>
  [...deciders, ...seconds].some((voter) => voter === person);

/** Whether a tap at this delivery would add nothing to its person's vote. */
export function hasVotedAt(gw: Gateway, { quorum, votes }: Tally, delivery: Reader) {
  const person = recipientOf(gw, delivery);
  const isPerChannel = quorum.isHighStakes && person?.confirmOn;
  return votes.some((vote) => vote.person === person && (!isPerChannel || vote.channel === delivery.channel));
}

/** Whether others decide the choice for its owner. */
export const isGuests = (gw: Gateway, choice: Choice, { quorum }: Tally) =>
  kindOf(gw, choice)?.needs === 'approve' && !quorum.deciders.some((decider) => decider === ownerOf(gw, choice));

/**
 * Whether more than its owner's one tap is being sought. For an agent's request that is so from the start. Any other card
 * may well be declined, so a second tap is sought only after the first.
 */
export function needsMoreThanOwner(gw: Gateway, choice: Choice, tally: Tally) {
  const { quorum, votes } = tally;
  const needsTwoTaps = quorum.seconds || (quorum.isHighStakes && ownerOf(gw, choice)?.confirmOn);
  return votes.length > 0 || isGuests(gw, choice, tally) || Boolean(needsTwoTaps && choice.request);
}

export const isAwaited = (gw: Gateway, row: ChoiceRow, person: Person | undefined) =>
  tallyOf(gw, unsealChoice(gw, row)).awaited.some((group) => group.some((awaited) => awaited === person));
