// Edits config.yaml, and keeps the formatting and comments of everything that it does not change.

import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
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
import { type Addition, entryNamed } from '../config/additions.ts';
import { configFileSchema, unfinishedConfigSchema } from '../config/forms.ts';
import { parseConfig } from '../config/load.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Workspace } from '../config/schema.ts';
import { readYamlText, withPlainSpacing } from '../config/yaml.ts';

type YamlPath = (string | number)[];

/** Parses every value as text, so that numbers are written back exactly as they were typed. */
const parseVerbatim = (text: string): Document =>
  parseDocument<Node>(text, { schema: 'failsafe', customTags: ['null'] });
const toYamlNode = (value: unknown) => parseVerbatim(stringify(value)).contents as Node;

const commentsOf = (...nodes: unknown[]) =>
  (nodes as (Node | undefined)[]).flatMap((node) => [node?.commentBefore, node?.comment]).filter(Boolean);

/** Opens the config, or a new one, for changes. Nothing is written before `save`. Throws a SetupError. */
export function editConfig(home: Home, channels: ChannelManifest[]) {
  const originalText = readYamlText(home.config) ?? '';
  /** The config as it was when opened. It may still lack a workspace, or a channel's senders. */
  const originalConfig = parseConfig(home, originalText, unfinishedConfigSchema(channels));
  const document = parseVerbatim(withPlainSpacing(originalText));
  if (!isMap(document.contents)) {
    document.commentBefore = commentsOf(document, document.contents).join('\n') || null;
    document.comment = null;
    document.contents = document.createNode({});
  }

  /** Replaces each YAML alias (`*name`) of `node` with a copy, so that editing the node changes no other setting. */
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
  function replaceNodeAt(path: YamlPath, node: Node) {
    const [parent, key] = [parentMapOf(path), path.at(-1)];
    const oldNode = parent.get(key, true) as Node | undefined;
    inlineAliases(oldNode);
    const { comment, commentBefore } = oldNode ?? {};
    const comments = isCollection(node)
      ? { commentBefore: commentsOf(oldNode).join('\n') }
      : { comment, commentBefore };
    parent.set(key, Object.assign(node, comments));
  }

  /** Returns the YAML list or map at `path` for editing. If there is none, `emptyCollection` is put there first. */
  function collectionAt(path: YamlPath, emptyCollection: object): unknown {
    const findNode = (): unknown => (path.length ? parentMapOf(path).get(path.at(-1), true) : document.contents);
    const existingNode = findNode();
    inlineAliases(isAlias(existingNode) ? existingNode.resolve(document) : existingNode);
    if (!isCollection(findNode())) replaceNodeAt(path, document.createNode(emptyCollection));
    return findNode();
  }

  function parentMapOf(path: YamlPath): YAMLMap {
    return collectionAt(path.slice(0, -1), {}) as YAMLMap;
  }

  const setValueAt = (path: YamlPath, value: unknown) => replaceNodeAt(path, toYamlNode(value));

  function appendToListAt(path: YamlPath, value: unknown) {
    const list = collectionAt(path, []);
    if (!isSeq(list)) return;
    if (!list.items.length) list.flow = typeof value === 'string';
    list.add(toYamlNode(value));
  }

  function removeAt(path: YamlPath) {
    const parent = collectionAt(path.slice(0, -1), {});
    if (!isCollection(parent)) return;
    const node = parent.get(path.at(-1), true);
    if (isNode(node)) visit(node, { Node: (_, child) => inlineAliases(child) });
    parent.delete(path.at(-1));
  }

  /** Converts a config with a single `workspace:` key to the `workspaces:` list form, and keeps its comments. */
  function convertToWorkspaceList() {
    const rootMap = parentMapOf(['workspace']);
    const [workspaceEntry, agentEntry] = ['workspace', 'agent'].map((name) =>
      rootMap.items.find(({ key }) => `${key}` === name),
    );
    const [onlyWorkspace] = originalConfig.workspaces;
    if (!onlyWorkspace || !isScalar(workspaceEntry?.key) || !isMap(workspaceEntry.value)) return;
    const nameEntry = workspaceEntry.value.items.find(({ key }) => `${key}` === 'name');
    if (isScalar(nameEntry?.key)) nameEntry.key.value = 'slug';
    setValueAt(['workspace', 'slug'], onlyWorkspace.slug);
    if (agentEntry) {
      const agentChildNodes = isMap(agentEntry.value)
        ? agentEntry.value.items.flatMap(({ key, value }) => [key, value])
        : [];
      const commentBefore = commentsOf(agentEntry.key, agentEntry.value, ...agentChildNodes).join('\n');
      workspaceEntry.value.add({
        key: Object.assign(new Scalar('agent'), { commentBefore }),
        value: toYamlNode(onlyWorkspace.agent),
      });
      rootMap.delete('agent');
    }
    workspaceEntry.key.value = 'workspaces';
    workspaceEntry.value = document.createNode([workspaceEntry.value]);
  }

  function toValidText() {
    const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
    parseConfig(home, text, configFileSchema(channels));
    return text;
  }

  return {
    before: originalConfig,
    isNew: !originalText.trim(),
    set: setValueAt,
    append: appendToListAt,
    remove: removeAt,

    /** Adds a workspace, or changes the given settings of the one with that slug. */
    putWorkspace(workspace: Pick<Workspace, 'slug'> & Partial<Workspace>) {
      convertToWorkspaceList();
      const index = originalConfig.workspaces.findIndex(({ slug }) => slug === workspace.slug);
      if (index < 0) return appendToListAt(['workspaces'], workspace);
      for (const [key, value] of Object.entries(workspace))
        if (value !== undefined) setValueAt(['workspaces', index, key], value);
    },

    renameWorkspace(slug: string, newSlug: string) {
      convertToWorkspaceList();
      const index = originalConfig.workspaces.findIndex((workspace) => workspace.slug === slug);
      setValueAt(['workspaces', index, 'slug'], newSlug);
    },

    removeWorkspace(index: number) {
      convertToWorkspaceList();
      removeAt(['workspaces', index]);
    },

    /** Takes the matching items out of the list at `path`. `items` is that list as it is in `before`. */
    removeFromList<Item>(path: YamlPath, items: Item[] | undefined, isMatch: (item: Item) => boolean) {
      for (const [index, item] of [...(items ?? []).entries()].reverse()) if (isMatch(item)) removeAt([...path, index]);
    },

    /** Adds a person, or without `role` an id to the person with that name. */
    addToPeople({ name, role, workspaces, channel, id }: Addition) {
      if (!role) {
        const owner = entryNamed(originalConfig, name);
        if (owner && originalConfig.people) setValueAt(['people', originalConfig.people.indexOf(owner), channel], id);
        return;
      }
      const list = collectionAt(['people'], []);
      if (!isSeq(list)) return;
      const lastEntry = list.items.at(-1);
      if (!lastEntry) list.flow = false;
      // The entry takes one line, unless the one before it takes several.
      const flow = !isMap(lastEntry) || lastEntry.flow;
      list.add(Object.assign(toYamlNode({ name, role, [channel]: id, workspaces }), { flow }));
    },

    /** Throws the SetupError that `save` would, and writes nothing. */
    check: toValidText,

    /**
     * Writes the config file. If the edited config is invalid, throws a SetupError and writes nothing. `beforeWrite`
     * runs between the validation and the write.
     */
    save(beforeWrite?: () => void) {
      const text = toValidText();
      mkdirSync(home.root, { recursive: true, mode: 0o700 });
      beforeWrite?.();
      // Write to the target of a symlink, so that a config linked into the user's dotfiles stays linked.
      const realConfigPath = existsSync(home.config) ? realpathSync(home.config) : home.config;
      writeAtomically(realConfigPath, originalText.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
    },
  };
}
export type ConfigEdit = ReturnType<typeof editConfig>;
