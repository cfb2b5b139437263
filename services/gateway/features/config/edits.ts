// Decides what happens to an edit of config.yaml: it is applied, reported as broken, or held for the operator.

import { lstatSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/v4';
import { sha256 } from '../../../../shared/base/ids.ts';
import type { ConfigVersion } from '../../../../shared/config/applied.ts';
import { sensitiveChanges } from '../../../../shared/config/changes.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { code, lines, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { readStatus } from '../../../../shared/runtime/status.ts';
import { withoutMachineWorkspaces } from '../../../../shared/schema/machines.ts';
import { RUNNER } from '../../../../shared/wire/frames.ts';
import { withdraw } from '../../core/choices/close.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerToOperators } from '../../core/choices/offer.ts';
import { openChoices } from '../../core/choices/store.ts';
import { tellOperators } from '../../core/conversations/messages.ts';
import { applyConfig } from '../../kernel/config/apply.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { afterCommit, tryToCommit } from '../../kernel/transactions/transactions.ts';
import { readEdit } from './read.ts';
import { configEditTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Returns the config with the edits that were confirmed on the module's own cards. They need no second card. */
    withConfirmedEdits?(gw: Gateway, config: Config): Config;
  }
}

/** The setting that names the unapplied edit that the operator was last told of, so that they are told only once. */
const REPORTED_SETTING = 'config reported';
/** The setting that holds the hash of an edit that the operator accepted, so that the decision survives a crash. */
const ACCEPTED_SETTING = 'config accepted';
const BROKEN_PREFIX = 'broken ';
const MAX_PROBLEM_CHARS = 1500;

/** Turns a message for the terminal into markdown, in which only the parts in backticks are formatted, as code. */
const problemToMarkdown = (problem: string) =>
  shorten(problem, MAX_PROBLEM_CHARS)
    .split('`')
    .map((part, index) => (index % 2 ? code(part) : part.replace(/\S(?:.*\S)?/s, literal)))
    .join('');

export const editChoice = choiceKind({
  name: 'config',
  isHighStakes: (_payload, value) => value === 'apply',
  needs: 'administer',
  payload: sealedAs(z.object({ digest: z.string() })),
  decide(gw, { payload: { digest } }, { value }) {
    const texts = configEditTexts[gw.language];
    if (value !== 'apply') return texts.kept;
    const edit = readEdit(gw);
    if ('problem' in edit || sha256(edit.text) !== digest) return texts.outdated;
    writeSetting(gw, ACCEPTED_SETTING, digest);
    afterCommit(gw, () => considerEdit(gw));
    return texts.applying;
  },
});

/**
 * Records the state of config.yaml, and calls `report` if that state is new. `state` is `broken`, `held` or `failed`
 * followed by a hash, or is empty if the file is in effect.
 */
function reportOnce(gw: Gateway, state: string, report?: () => void) {
  const lastState = readSetting(gw, REPORTED_SETTING) ?? '';
  if (state === lastState) return;
  tryToCommit(gw, 'config', () => {
    const texts = configEditTexts[gw.language];
    writeSetting(gw, REPORTED_SETTING, state);
    writeSetting(gw, ACCEPTED_SETTING, '');
    for (const card of openChoices(gw, { kind: editChoice.name })) withdraw(gw, card, texts.outdated);
    if (!state && lastState.startsWith(BROKEN_PREFIX)) tellOperators(gw, texts.mended);
    report?.();
  });
}

function askOperators(gw: Gateway, digest: string, settings: string[]) {
  const texts = configEditTexts[gw.language];
  offerToOperators(gw, editChoice, {
    text: paragraphs(texts.confirm, lines(...settings.map((name) => md`- ${code(name)}`)), texts.whyConfirm),
    options: [
      { value: 'apply', label: texts.applyButton },
      { value: 'keep', label: texts.keepButton, style: 'danger' },
    ],
    payload: { digest },
    digest,
  });
}

/**
 * Whether no agent can have written config.yaml. If it is a symlink, even a contained agent might have: once an editor
 * has replaced the link's target, the mount that hid the target is gone.
 */
const isOutOfAgentsReach = ({ home }: Gateway) =>
  readStatus(home, RUNNER)?.containment?.state === 'on' &&
  !lstatSync(home.config, { throwIfNoEntry: false })?.isSymbolicLink();

const confirmedConfig = (gw: Gateway) =>
  gw.modules.reduce(
    (config, module) => module.withConfirmedEdits?.(gw, config) ?? config,
    withoutMachineWorkspaces(gw.config),
  );

/** The names of the changed settings that the operator must confirm before the edit is applied. */
const settingsToConfirm = (gw: Gateway, { config, text }: ConfigVersion) =>
  isOutOfAgentsReach(gw) || readSetting(gw, ACCEPTED_SETTING) === sha256(text)
    ? []
    : sensitiveChanges(confirmedConfig(gw), config);

/**
 * Reads config.yaml and acts on it. `announcedSlug` is a new workspace that the caller announces. Call it outside any
 * transaction.
 */
export function considerEdit(gw: Gateway, announcedSlug?: string): void {
  const edit = readEdit(gw);
  const texts = () => configEditTexts[gw.language];
  if ('problem' in edit) {
    const text = paragraphs(texts().broken, problemToMarkdown(edit.problem));
    reportOnce(gw, BROKEN_PREFIX + sha256(edit.problem), () => tellOperators(gw, text));
    return;
  }
  const digest = sha256(edit.text);
  const before = gw.config;
  const settings = settingsToConfirm(gw, edit);
  if (settings.length) reportOnce(gw, `held ${digest}`, () => askOperators(gw, digest, settings));
  else if (isDeepStrictEqual(withoutMachineWorkspaces(before), edit.config) || applyConfig(gw, edit))
    reportOnce(gw, '');
  else reportOnce(gw, `failed ${digest}`, () => tellOperators(gw, texts().notApplied));

  for (const { slug, path } of gw.config.workspaces)
    if (slug !== announcedSlug && !before.workspaces.some((workspace) => workspace.slug === slug))
      tryToCommit(gw, 'config', () => tellOperators(gw, texts().newWorkspace(slug, path)));
}
