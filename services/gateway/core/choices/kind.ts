// What a kind of choice must say: what it keeps, and what each decision does.

import * as z from 'zod/v4';
import type { Button, Sender } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { placeIn } from '../../kernel/outbox/place.ts';
import type { SealedFormat } from '../../kernel/store/sealed.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import type { ChoiceRow } from './store.ts';

export interface Option extends Omit<Button, 'data'> {
  value: string;
}

export const optionsOf = (choice: Pick<ChoiceRow, 'options'>): Option[] => JSON.parse(choice.options);

export const placeOfChoice = (choice: ChoiceRow): Place => ({
  ...placeIn(choice),
  session: choice.session ?? undefined,
});

/** A choice as its kind's handlers get it. */
export interface Choice<Payload = unknown> extends Omit<ChoiceRow, 'payload'> {
  place: Place;
  payload: Payload;
}

export interface Decision {
  by: Sender;
  /** How the audit log names that person. */
  actor: string;
  /** The option's value, or `typed`. */
  value: string;
  typed?: string;
}

export interface ChoiceKind<Payload = unknown> {
  /** Stored with each choice, so it never changes. */
  name: string;
  payload: SealedFormat<Payload>;
  /** The person whom it was offered to must also still be the operator. */
  operatorOnly?: boolean;
  /** That person's next message in the conversation is an answer too. */
  takesText?: boolean;
  /** Returns what the card says from now on, or nothing if a new choice has taken over its message. */
  decide(gw: Gateway, choice: Choice<Payload>, decision: Decision): string | undefined;
  /** Likewise, for when nobody decided in time. */
  expire?(gw: Gateway, choice: Choice<Payload>): string | undefined;
}

/** Takes the payload's type from its format. */
export const choiceKind = <Payload>(kind: ChoiceKind<Payload>) => kind;

export const NoPayload = sealedAs(z.null());

declare module '../../kernel/context.ts' {
  interface Module {
    choices?: ChoiceKind[];
    /** A choice was decided, withdrawn or has expired. */
    onChoiceClosed?(gw: Gateway, id: string): void;
  }
}
