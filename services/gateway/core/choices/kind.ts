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

/** A choice with its payload unsealed, as the handlers of its kind receive it. */
export interface Choice<Payload = unknown> extends Omit<ChoiceRow, 'payload'> {
  place: Place;
  payload: Payload;
}

export interface Decision {
  by: Sender;
  /** How the audit log names the person who decided. */
  actor: string;
  /** The picked option's value, or `typed` for a typed answer. */
  value: string;
  typed?: string;
}

export interface ChoiceKind<Payload = unknown> {
  /** The name is stored with each choice, so it must never change. */
  name: string;
  payload: SealedFormat<Payload>;
  /** If set, the person whom the card was offered to must still be the operator when they decide. */
  operatorOnly?: boolean;
  /** If set, the next message that the card's recipient types in the conversation counts as their answer. */
  takesText?: boolean;
  /** Applies the decision. Returns the card's closing text, or nothing if a new choice has replaced the card. */
  decide(gw: Gateway, choice: Choice<Payload>, decision: Decision): string | undefined;
  /** Called when nobody decided in time. Returns the card's closing text, as `decide` does. */
  expire?(gw: Gateway, choice: Choice<Payload>): string | undefined;
}

/** Lets TypeScript infer the payload's type from its sealed format. */
export const choiceKind = <Payload>(kind: ChoiceKind<Payload>) => kind;

export const NoPayload = sealedAs(z.null());

declare module '../../kernel/context.ts' {
  interface Module {
    choices?: ChoiceKind[];
    /** A choice was decided, withdrawn or has expired. */
    onChoiceClosed?(gw: Gateway, id: string): void;
  }
}
