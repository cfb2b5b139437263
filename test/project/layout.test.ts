// The rules of the layout. None names a service's folders or a feature, so they hold for those still to be written too.
import { basename, dirname } from 'node:path';
import { expect, it } from 'vitest';
import { CHANNELS } from '../../services/channels.ts';
import { IMPORTS, SOURCES } from '../support/sources.ts';

const OWN = IMPORTS.filter(({ to }) => to.endsWith('.ts'));
const breaking = (isBroken, imports = OWN) => imports.filter(isBroken).map(({ from, to }) => `${from} → ${to}`);

/** Nothing imports a process's `main.ts`, so it stands above the files beside it. */
const isEntry = (path) => /^(services\/[^/]+|cli)\/main\.ts$/.test(path);
const folderOf = (path) => (isEntry(path) ? path : dirname(path));

/** The edges that lie on a cycle, each with one import that makes it. */
function cyclesIn(edges) {
  const next = new Map();
  for (const { a, b } of edges) next.set(a, (next.get(a) ?? new Set()).add(b));
  function reaches(start, goal) {
    const seen = new Set([start]);
    for (const node of seen) for (const further of next.get(node) ?? []) seen.add(further);
    return seen.has(goal);
  }
  const distinct = new Map(edges.map((edge) => [`${edge.a} → ${edge.b}`, edge]));
  return [...distinct]
    .filter(([, { a, b }]) => reaches(b, a))
    .map(([name, { from, to }]) => `${name} (${basename(from)} → ${basename(to)})`);
}

it('has no folder on a cycle of imports', () => {
  const edges = OWN.map((each) => ({ ...each, a: folderOf(each.from), b: folderOf(each.to) }));
  expect(cyclesIn(edges.filter(({ a, b }) => a !== b))).toEqual([]);
});

it('has no cycle between neighbouring folders, each with all that is in it', () => {
  const edges = OWN.flatMap((each) => {
    const [from, to] = [dirname(each.from).split('/'), dirname(each.to).split('/')];
    const depth = from.findIndex((name, index) => name !== to[index]);
    const isInside = depth < 0 || depth >= to.length;
    return isInside ? [] : { ...each, a: from.slice(0, depth + 1).join('/'), b: to.slice(0, depth + 1).join('/') };
  });
  expect(cyclesIn(edges)).toEqual([]);
});

it('lets a part import only itself and shared code, and the list of channels only where it starts', () => {
  const partOf = (path) => /^services\/[^/]+|^\w+/.exec(path)[0];
  function isAllowed({ from, to }) {
    if (partOf(to) === partOf(from) || partOf(to) === 'shared') return true;
    if (to === 'services/channels.ts') return isEntry(from) || partOf(from) === 'cli';
    if (from === 'services/channels.ts') return basename(to) === 'manifest.ts';
    return partOf(from) === 'cli' && /^services\/channel-[^/]+\/(manifest|setup|setup\/index)\.ts$/.test(to);
  }
  expect(breaking((each) => !isAllowed(each))).toEqual([]);
});

it('lets no feature import another, and only the top of its service import a feature', () => {
  const featureOf = (path) => /^.*\/features\/[^/]+(?=\/)/.exec(path)?.[0];
  const isTop = (path) => path.split('/').length === 3;
  expect(breaking(({ from, to }) => featureOf(to) && featureOf(to) !== featureOf(from) && !isTop(from))).toEqual([]);
});

it("keeps the gateway's database, socket and keys to the files that own them", () => {
  const owners = {
    'services/gateway/kernel/internals.ts': /\/kernel\/|\/gateway\.ts$/,
    'services/gateway/kernel/store/sql.ts': /\/store\.ts$/,
    'services/gateway/kernel/store/keys.ts': /\/kernel\/|\/signing\.ts$/,
  };
  expect(breaking(({ from, to }) => owners[to]?.test(from) === false)).toEqual([]);
});

it('lets only the gateway and the dashboard open the database, and the gateway start no process', () => {
  const opensDatabase = ({ from, to }) => to === 'better-sqlite3' && /^services\/(?!gateway|dashboard)/.test(from);
  const spawns = ({ from, to }) => ['execa', 'node:child_process'].includes(to) && from.startsWith('services/gateway/');
  expect(breaking((each) => opensDatabase(each) || spawns(each), IMPORTS)).toEqual([]);
});

/** "signal" is also an everyday word of the code, so only its uses as the app's name count. */
const NAME_PATTERNS = { signal: /channel-signal|signal-cli|init signal|\bSignal('s|\.| (is|has|does)\b)/ };

/** It runs in the browser, where it must call the app's globals by their names. */
const MINI_APP_BRIDGE = 'services/review/browser/mini-app.ts';

it.each(CHANNELS.map(({ name }) => name))('names %s in at most three source files outside its folder', (name) => {
  const naming = SOURCES.filter(
    ({ path, text }) =>
      !path.startsWith(`services/channel-${name}/`) &&
      path !== MINI_APP_BRIDGE &&
      (NAME_PATTERNS[name] ?? new RegExp(name, 'i')).test(text),
  );
  expect(naming.slice(3).length > 0 ? naming.map(({ path }) => path) : []).toEqual([]);
});

it('hides no control flow in `return void`', () => {
  expect(SOURCES.filter(({ text }) => /return void |=> void [(\w]/.test(text)).map(({ path }) => path)).toEqual([]);
});
