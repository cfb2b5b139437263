// Holds the results of assessing a tool call. A dangerous part throws a `Danger`, which ends the assessment. An unknown
// part is only recorded and checking continues, so that a dangerous part after it is still found.
import type { Scope } from '../../../shared/wire/permission.ts';
import type { dangerTexts, unknownTexts } from './texts.ts';

export type DangerReason = keyof typeof dangerTexts.en;
type UnknownReason = keyof typeof unknownTexts.en;

const MAX_SCOPE_LENGTH = 256;

/** Thrown for a part of a tool call that can do harm or could hide harm. `assess` catches it. */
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

/** Collects the parts of one tool call that were not understood, and the scopes that a grant needs to cover it. */
export class Findings {
  /** The parts that were not understood, in the order in which they were found. */
  readonly unknownParts: { reason: UnknownReason; part: string }[] = [];
  /**
   * Set if the call uses a host, an outside folder or an unknown tool. A timed grant does not cover such a call: it
   * needs a grant that names the host, folder or tool.
   */
  reasonForGrant?: { reason: UnknownReason; part: string };
  private readonly scopesByKey = new Map<string, Scope>();

  noteUnknown(reason: UnknownReason, part: string) {
    this.unknownParts.push({ reason, part });
  }

  /** Adds a scope. `mayLast` says whether a lasting grant may cover it. If a scope is added twice, `false` wins. */
  addScope(kind: Scope['kind'], value: string, mayLast: boolean) {
    // A card cannot show a very long value or control characters exactly, so such a scope makes the call unknown.
    if (value.length > MAX_SCOPE_LENGTH || /[\p{Cc}\p{Cf}]/u.test(value)) this.noteUnknown('unknownValue', value);
    const key = `${kind} ${value}`;
    this.scopesByKey.set(key, { kind, value, mayLast: mayLast && this.scopesByKey.get(key)?.mayLast !== false });
  }

  /** Records that the call needs a grant for this very host, folder or tool. The card's reason quotes `part`. */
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
