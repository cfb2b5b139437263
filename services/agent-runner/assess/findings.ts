// What an assessment finds. A dangerous part is thrown, which ends the assessment. An unknown part is only noted, and
// the checks go on, so that it cannot hide a dangerous part after it.
import type { Scope } from '../../../shared/wire/permission.ts';
import type { dangerTexts, unknownTexts } from './texts.ts';

export type DangerReason = keyof typeof dangerTexts.en;
type UnknownReason = keyof typeof unknownTexts.en;

const MAX_SCOPE_LENGTH = 256;

/** A part of a tool call that can do harm, or that could hide harm. `assess` catches it. */
export class Danger {
  constructor(
    readonly reason: DangerReason,
    /** The command, word or path that the approval card quotes. */
    readonly part: string,
  ) {}
}

export function throwDanger(reason: DangerReason, part: string): never {
  throw new Danger(reason, part);
}

/** The unknown parts and the scopes of one tool call. */
export class Findings {
  /** The parts that were not understood, in the order in which they were found. */
  readonly unknownParts: { reason: UnknownReason; part: string }[] = [];
  /** Why no timed grant may pass the call even if it is understood: it uses a host, a folder or an unknown tool. */
  reasonForGrant?: { reason: UnknownReason; part: string };
  private readonly scopesByKey = new Map<string, Scope>();

  noteUnknown(reason: UnknownReason, part: string) {
    this.unknownParts.push({ reason, part });
  }

  /** Adds a scope. If the call has the same scope twice, it may last only if both may. */
  addScope(kind: Scope['kind'], value: string, mayLast: boolean) {
    // The card must be able to name the scope exactly.
    if (value.length > MAX_SCOPE_LENGTH || /[\p{Cc}\p{Cf}]/u.test(value)) this.noteUnknown('unknownValue', value);
    const key = `${kind} ${value}`;
    this.scopesByKey.set(key, { kind, value, mayLast: mayLast && this.scopesByKey.get(key)?.mayLast !== false });
  }

  /** Adds a scope that only a grant naming it can cover. The card's reason quotes `part`. */
  requireGrant(kind: 'host' | 'folder' | 'tool', value: string, mayLast: boolean, part = value) {
    const reasonByKind = { host: 'contactsHost', folder: 'readsOutside', tool: 'unknownTool' } as const;
    this.reasonForGrant ??= { reason: reasonByKind[kind], part };
    this.addScope(kind, value, mayLast);
  }

  get scopes() {
    return [...this.scopesByKey.values()];
  }

  get isEmpty() {
    return !this.scopesByKey.size && !this.unknownParts.length;
  }
}
