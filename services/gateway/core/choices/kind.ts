// Defines a kind of choice: the payload that it stores, and what each decision does.

import * as z from 'zod/v4';
import type { Action } from '../../../../shared/config/rights.ts';
import type { Button, Sender } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { placeOfRow } from '../../kernel/outbox/place.ts';
import type { SealedFormat } from '../../kernel/store/sealed.ts';
import { sealedAs, unseal } from '../../kernel/store/sealed.ts';
import type { ChoiceRow } from './store.ts';

export interface Option extends Omit<Button, 'data'> {
  value: string;
}

export const optionsOf = (choice: Pick<ChoiceRow, 'options'>): Option[] => JSON.parse(choice.options);

/** Whether the option turns the choice down. Reject with a note does, though it is not styled so. */
export const declines = ({ style, value }: Option) => style === 'danger' || value === 'note';

/** Whether work waits for the choice: an agent's request, a task that can be resumed or retried, or a finished fork. */
export const holdsUpWork = ({ run, request, kind }: ChoiceFields) =>
  kind === 'fork' || Boolean(run && (request || kind === 'retry' || kind === 'usageLimit'));

export const placeOfChoice = (choice: ChoiceRow): Place => ({
  ...placeOfRow(choice),
  session: choice.session ?? undefined,
});

/** What a choice's row and its decrypted form have in common. */
export type ChoiceFields = Omit<ChoiceRow, 'payload'>;

/** A choice with its payload decrypted. The `decide` and `expire` handlers receive this form. */
export interface Choice<Payload = unknown> extends ChoiceFields {
  place: Place;
  payload: Payload;
}

export interface Decision {
  /** The id that cast the last vote, with the names of everyone whose vote counted. */
  by: Sender;
  /** That id, in the form that the audit log uses. */
  actor: string;
  /** Where the last vote was cast. It need not be the choice's own place, or even its channel. */
  place: Place;
  /** The value of the option that was picked, or the string 'typed' if the person typed an answer instead. */
  value: string;
  typed?: string;
}

export interface ChoiceKind<Payload = unknown> {
  /** The kind's name. It is stored with each choice, so it must never change. */
  name: string;
  payload: SealedFormat<Payload>;
  /** The right that deciding takes, by default `read`. With `approve`, a guest's card goes to those who have it. */
  needs?: Action;
  /** The workspace that the choice concerns, if that need not be its session's. */
  workspaceOf?(payload: Payload): string;
  /** Whether the option needs both taps under `secondApproval` and `confirmOn`. */
  isHighStakes?(payload: Payload, value: string): boolean;
  /** If set, an operator may tap someone else's buttons. Only for buttons that change nothing by themselves. */
  openToOperator?: boolean;
  /** If set, the next message that the card's recipient types in the conversation counts as their answer. */
  takesText?: boolean;
  /** What is better read on the review page than in the chat: the turn of a run, or what the card itself shows. */
  toReview?(choice: Choice<Payload>): { run: string } | 'card' | undefined;
  /** Applies the decision. Returns the card's closing text, or nothing if it needs none or has been replaced. */
  decide(gw: Gateway, choice: Choice<Payload>, decision: Decision): string | undefined;
  /** Called when nobody decided in time. Returns the card's closing text, as `decide` does. */
  expire?(gw: Gateway, choice: Choice<Payload>): string | undefined;
  /** Called when an edit of the config has left nobody who could decide. Returns the card's closing text. */
  refuse?(gw: Gateway, choice: Choice<Payload>): string | undefined;
}

/** Defines a kind of choice. It returns its argument unchanged, and exists so that TypeScript infers `Payload`. */
export const choiceKind = <Payload>(kind: ChoiceKind<Payload>) => kind;

export const kindOf = (gw: Gateway, { kind }: Pick<ChoiceRow, 'kind'>) =>
  gw.modules.flatMap((module) => module.choices ?? []).find(({ name }) => name === kind);

export function unsealChoice(gw: Gateway, row: ChoiceRow): Choice {
  const format = kindOf(gw, row)?.payload;
  return { ...row, place: placeOfChoice(row), payload: format && row.payload && unseal(gw, format, row.payload) };
}

export const NoPayload = sealedAs(z.null());

declare module '../../kernel/context.ts' {
  interface Module {
    choices?: ChoiceKind[];
    /** Called when a choice has been decided or withdrawn, or has expired. */
    onChoiceClosed?(gw: Gateway, id: string): void;
  }
}
