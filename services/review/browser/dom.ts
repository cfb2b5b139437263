// Small helpers for the DOM.
import { reviewTexts } from '../common/texts.ts';

export const texts = reviewTexts[document.documentElement.lang === 'id' ? 'id' : 'en'];

export const find = <Found extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document) =>
  within.querySelector<Found>(selector);

export const findAll = <Found extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document) => [
  ...within.querySelectorAll<Found>(selector),
];

export const closest = <Found extends HTMLElement = HTMLElement>(selector: string, from: EventTarget | null) =>
  from instanceof Element ? from.closest<Found>(selector) : null;

/** `html` must come from the service or from the `html` template tag, which both escape what they are given. */
export function toNodes(html: unknown) {
  const template = document.createElement('template');
  template.innerHTML = `${html}`;
  return template.content;
}

export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

/** What a tap on an element with `data-do` does, by that attribute's value. */
export type Actions = Record<string, (element: HTMLElement) => unknown>;
