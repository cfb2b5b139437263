// With no gateway beside it, a joined runner decides for itself which edits of config.yaml take effect.
import { lstatSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { writeAtomically } from '../../../../shared/base/files.ts';
import { restoreIfDeleted } from '../../../../shared/base/run-folder.ts';
import { editConfig } from '../../../../shared/cli-kit/config-file.ts';
import { appliedConfigFile, parseConfigVersion } from '../../../../shared/config/applied.ts';
import { changedServices, sensitiveChanges } from '../../../../shared/config/changes.ts';
import { readConfigText } from '../../../../shared/config/load.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { watchFile } from '../../../../shared/config/watch.ts';
import { findMistypedValues } from '../../../../shared/runtime/mistyped.ts';
import type { Runner } from '../../feature.ts';
import { restartServices } from '../../process/restart.ts';

export interface Rename {
  from: string;
  to: string;
}

const withRenames = (config: Config, renames: Rename[]): Config => ({
  ...config,
  workspaces: config.workspaces.map((workspace) => ({
    ...workspace,
    slug: renames.find(({ from }) => from === workspace.slug)?.to ?? workspace.slug,
  })),
});

interface OwnConfigOptions {
  startText: string;
  areAgentsContained: boolean;
  onApplied(): void;
}

export function followOwnConfig(
  { service, followConfig }: Runner,
  { startText, areAgentsContained, onApplied }: OwnConfigOptions,
) {
  const { home, channels, config, log } = service;
  let appliedText = startText;
  const publish = (text = appliedText) => writeAtomically(appliedConfigFile(home), text, { flush: false });

  /** Even a contained agent might have written the target of a symlink. */
  const isOutOfAgentsReach = () => areAgentsContained && !lstatSync(home.config).isSymbolicLink();

  function applyEdit(renames: Rename[]) {
    const edit = parseConfigVersion(home, channels, readConfigText(home));
    if (isDeepStrictEqual(edit.config, config)) return;
    const problem = findMistypedValues(home, config, edit.config);
    if (problem) return log.warn('config not applied', { problem });
    const settings = isOutOfAgentsReach() ? [] : sensitiveChanges(withRenames(config, renames), edit.config);
    if (settings.length) return log.warn('an edit of the config waits for a restart', { settings });
    const services = changedServices(config, edit.config);
    publish(edit.text);
    appliedText = edit.text;
    followConfig();
    restartServices(service, services);
    onApplied();
  }

  /** `caraka status` tells the user of an edit that is broken or waits. */
  function considerEdit(renames: Rename[] = []) {
    try {
      applyEdit(renames);
    } catch (error) {
      log.warn('config not applied', { error });
    }
  }

  try {
    publish();
  } catch (error) {
    log.error('config not published', { error });
  }
  restoreIfDeleted(home, { path: appliedConfigFile(home), restore: publish });
  watchFile(home.config, considerEdit, (error) => log.warn('config not watched', { error }));

  return {
    considerEdit,
    /** Gives workspaces the slugs that the gateway chose, since theirs were taken. */
    rename(renames: Rename[]) {
      const edit = editConfig(home, channels);
      const pendingRenames = renames.filter(({ from }) => edit.before.workspaces.some(({ slug }) => slug === from));
      if (!pendingRenames.length) return;
      for (const { from, to } of pendingRenames) edit.renameWorkspace(from, to);
      edit.save();
      log.info('workspaces renamed', { renames: pendingRenames });
      considerEdit(pendingRenames);
    },
  };
}
