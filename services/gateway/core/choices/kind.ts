// Defines a kind of choice: the payload that it stores, and what each decision does.

import * as z from 'zod/v4';
import type { Button, Sender } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { placeOfRow } from '../../kernel/outbox/place.ts';
import type { SealedFormat } from '../../kernel/store/sealed.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import type { ChoiceRow } from './store.ts';

export interface Option extends Omit<Button, 'data'> {
  value: string;
}

export const optionsOf = (choice: Pick<ChoiceRow, 'options'>): Option[] => JSON.parse(choice.options);

export const placeOfChoice = (choice: ChoiceRow): Place => ({
  ...placeOfRow(choice),
  session: choice.session ?? undefined,
});

/** A choice with its payload decrypted. The `decide` and `expire` handlers receive this form. */
export interface Choice<Payload = unknown> extends Omit<ChoiceRow, 'payload'> {
  place: Place;
  payload: Payload;
}

export interface Decision {
  by: Sender;
  /** The person who decided, in the form that the audit log uses. */
  actor: string;
  /** The value of the option that was picked, or the string 'typed' if the person typed an answer instead. */
  value: string;
  typed?: string;
}

export interface ChoiceKind<Payload = unknown> {
  /** The kind's name. It is stored with each choice, so it must never change. */
  name: string;
  payload: SealedFormat<Payload>;
  /** If set, the person whom the card was offered to must still be the operator when they decide. */
  operatorOnly?: boolean;
  /** If set, the operator may tap the card's buttons too, whoever it was offered to. */
  openToOperator?: boolean;
  /** If set, the next message that the card's recipient types in the conversation counts as their answer. */
  takesText?: boolean;
  /** Applies the decision. Returns the card's closing text, or nothing if it needs none or has been replaced. */
  decide(gw: Gateway, choice: Choice<Payload>, decision: Decision): string | undefined;
  /** Called when nobody decided in time. Returns the card's closing text, as `decide` does. */
  expire?(gw: Gateway, choice: Choice<Payload>): string | undefined;
}

/** Defines a kind of choice. It returns its argument unchanged, and exists so that TypeScript infers `Payload`. */
export const choiceKind = <Payload>(kind: ChoiceKind<Payload>) => kind;

export const NoPayload = sealedAs(z.null());

declare module '../../kernel/context.ts' {
  interface Module {
    choices?: ChoiceKind[];
    /** Called when a choice has been decided or withdrawn, or has expired. */
    onChoiceClosed?(gw: Gateway, id: string): void;
  }
}
