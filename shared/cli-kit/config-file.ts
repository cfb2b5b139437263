// Edits config.yaml, and keeps the formatting and comments of everything that it does not change.

import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  Scalar,
  stringify,
  visit,
  type YAMLMap,
} from 'yaml';
import { writeAtomically } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { configFile, unfinishedFile } from '../config/forms.ts';
import { parseConfig } from '../config/load.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Workspace } from '../config/schema.ts';
import { readSource, withPlainSpacing } from '../config/yaml.ts';

type Path = (string | number)[];

/** Parses every value as text, so that numbers are written back exactly as they were typed. */
const parseVerbatim = (text: string): Document =>
  parseDocument<Node>(text, { schema: 'failsafe', customTags: ['null'] });
const nodeOf = (value: unknown) => parseVerbatim(stringify(value)).contents as Node;

const commentsOf = (...nodes: unknown[]) =>
  (nodes as (Node | undefined)[]).flatMap((node) => [node?.commentBefore, node?.comment]).filter(Boolean);

/** Opens the config, or a new one, for changes. Nothing is written before `save`. Throws a SetupError. */
export function editConfig(home: Home, channels: ChannelManifest[]) {
  const saved = readSource(home.config) ?? '';
  /** The config as it was when opened. It may still lack a workspace, or a channel's senders. */
  const before = parseConfig(home, saved, unfinishedFile(channels));
  const document = parseVerbatim(withPlainSpacing(saved));
  if (!isMap(document.contents)) {
    document.commentBefore = commentsOf(document, document.contents).join('\n') || null;
    document.comment = null;
    document.contents = document.createNode({});
  }

  /** Gives each alias of `node` its own copy, so that a change to one place changes no other. */
  function inlineAliases(node: unknown) {
    if (!(isScalar(node) || isCollection(node)) || !node.anchor) return;
    visit(document, {
      Alias(_, alias) {
        const { comment, commentBefore } = alias;
        if (alias.resolve(document) === node)
          return Object.assign(node.clone(), { anchor: undefined, comment, commentBefore }) as Node;
      },
    });
    node.anchor = undefined;
  }

  /** Replaces the value at `path`, and keeps the old value's comments. */
  function replace(path: Path, node: Node) {
    const [parent, key] = [parentOf(path), path.at(-1)];
    const old = parent.get(key, true) as Node | undefined;
    inlineAliases(old);
    const { comment, commentBefore } = old ?? {};
    const comments = isCollection(node) ? { commentBefore: commentsOf(old).join('\n') } : { comment, commentBefore };
    parent.set(key, Object.assign(node, comments));
  }

  /** The list or map at `path`, ready to be changed. It is made if it is absent or empty. */
  function collectionAt(path: Path, empty: object): unknown {
    const find = (): unknown => (path.length ? parentOf(path).get(path.at(-1), true) : document.contents);
    const found = find();
    inlineAliases(isAlias(found) ? found.resolve(document) : found);
    if (!isCollection(find())) replace(path, document.createNode(empty));
    return find();
  }

  function parentOf(path: Path): YAMLMap {
    return collectionAt(path.slice(0, -1), {}) as YAMLMap;
  }

  const set = (path: Path, value: unknown) => replace(path, nodeOf(value));

  function append(path: Path, value: unknown) {
    const list = collectionAt(path, []);
    if (!isSeq(list)) return;
    if (!list.items.length) list.flow = typeof value === 'string';
    list.add(nodeOf(value));
  }

  /** Rewrites the one-workspace form as a list, in place. */
  function convertToWorkspaceList() {
    const root = parentOf(['workspace']);
    const [entry, agent] = ['workspace', 'agent'].map((name) => root.items.find(({ key }) => `${key}` === name));
    const [only] = before.workspaces;
    if (!only || !isScalar(entry?.key) || !isMap(entry.value)) return;
    const name = entry.value.items.find(({ key }) => `${key}` === 'name');
    if (isScalar(name?.key)) name.key.value = 'slug';
    set(['workspace', 'slug'], only.slug);
    if (agent) {
      const inner = isMap(agent.value) ? agent.value.items.flatMap(({ key, value }) => [key, value]) : [];
      const commentBefore = commentsOf(agent.key, agent.value, ...inner).join('\n');
      entry.value.add({ key: Object.assign(new Scalar('agent'), { commentBefore }), value: nodeOf(only.agent) });
      root.delete('agent');
    }
    entry.key.value = 'workspaces';
    entry.value = document.createNode([entry.value]);
  }

  return {
    before,
    isNew: !saved.trim(),
    set,
    append,

    /** Adds a workspace, or changes the given settings of the one with that slug. */
    putWorkspace(workspace: Pick<Workspace, 'slug'> & Partial<Workspace>) {
      convertToWorkspaceList();
      const index = before.workspaces.findIndex(({ slug }) => slug === workspace.slug);
      if (index < 0) return append(['workspaces'], workspace);
      for (const [key, value] of Object.entries(workspace)) set(['workspaces', index, key], value);
    },

    removeWorkspace(index: number) {
      const list = collectionAt(['workspaces'], []);
      if (!isSeq(list)) return;
      visit(list.items[index] as Node, { Node: (_, node) => inlineAliases(node) });
      list.delete(index);
    },

    /** Throws a SetupError and writes nothing if the result is invalid. `beforeWrite` runs after that validation. */
    save(beforeWrite?: () => void) {
      const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
      parseConfig(home, text, configFile(channels));
      mkdirSync(home.root, { recursive: true, mode: 0o700 });
      beforeWrite?.();
      // Write to the target of a symlink, so that a config linked into the user's dotfiles stays linked.
      const target = existsSync(home.config) ? realpathSync(home.config) : home.config;
      writeAtomically(target, saved.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
    },
  };
}
export type ConfigEdit = ReturnType<typeof editConfig>;
