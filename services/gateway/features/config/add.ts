// `/ws add`: the operator picks a repository, and confirms it on a card. The runner finds it and edits config.yaml.

import * as z from 'zod/v4';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { announcementOf } from '../../../../shared/schema/machines.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { choiceKind, type Option } from '../../core/choices/kind.ts';
import { cardLifetimeMs, offer } from '../../core/choices/offer.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { notify, showResult } from '../../core/conversations/messages.ts';
import { isPermitted } from '../../core/people/access.ts';
import { freeSlugFor } from '../../core/workspaces/slugs.ts';
import { findWorkspace } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Machine } from '../../kernel/machines/routing.ts';
import { allMachines, findMachine } from '../../kernel/machines/store.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { afterCommit, tryToCommit } from '../../kernel/transactions/transactions.ts';
import { considerEdit } from './edits.ts';
import { addTexts } from './texts.ts';

const mayAdd = (gw: Gateway, place: Place) =>
  !place.chat.room && isPermitted(gw, place, 'administer') && isPermitted(gw, place, 'change');

/** The machine that an order or a card is about. Null for the gateway's own. */
const MachineMemo = z.string().nullable().default(null);

function search(gw: Gateway, place: Place, machine: Machine, query: string): undefined {
  orderAnyRunner(gw, { type: 'project.find', query }, { place, machine, memo: machine });
}

/** `query` may begin with a joined machine's name. */
export function findProject(gw: Gateway, { channel, chat, thread }: Incoming, query: string) {
  const place = { channel, chat, thread };
  if (!mayAdd(gw, place)) return addTexts[gw.language].operatorOnly;
  const machinesWithRoots = allMachines(gw).flatMap((row) => (announcementOf(row)?.hasProjectRoots ? row.name : []));
  const [firstWord = '', ...otherWords] = query.split(/\s+/);
  const namedMachine = findMachine(gw, firstWord.toLowerCase())?.name;
  if (namedMachine && machinesWithRoots.includes(namedMachine))
    return search(gw, place, namedMachine, otherWords.join(' '));
  if (!namedMachine && gw.config.projectRoots?.length) return search(gw, place, null, query);
  const [onlyMachine, secondMachine] = machinesWithRoots;
  if (namedMachine || !onlyMachine) return addTexts[gw.language].noRoots(namedMachine);
  return secondMachine ? addTexts[gw.language].whichMachine(machinesWithRoots) : search(gw, place, onlyMachine, query);
}

export const projectChoice = choiceKind({
  name: 'project',
  needs: 'administer',
  payload: sealedAs(MachineMemo),
  decide(gw, { place, payload: machine }, { value: path }) {
    search(gw, place, machine, path);
    return addTexts[gw.language].picked(path);
  },
});

export const addChoice = choiceKind({
  name: 'project.add',
  isHighStakes: (_payload, value) => value !== 'cancel',
  needs: 'administer',
  payload: sealedAs(z.object({ path: z.string(), slug: z.string(), agent: z.string(), machine: MachineMemo })),
  decide(gw, { payload: { machine, ...project }, place }, { value }) {
    const texts = addTexts[gw.language];
    if (value === 'cancel') return texts.cancelled;
    // `place` is the chat of the operator who asked. The last tap may be a second approver's, who need not be one.
    if (!mayAdd(gw, place)) return texts.operatorOnly;
    // Where the sandbox cannot work the setting stays unset, so that the chat can offer it later.
    const sandbox = value === 'add' ? undefined : value === 'sandbox';
    orderAnyRunner(gw, { type: 'project.add', ...project, sandbox }, { place, machine, memo: machine });
    return texts.adding(project.slug);
  },
});

function offerToAdd(gw: Gateway, place: Place, machine: Machine, project: Of<ResultOf<'project.find'>, 'project'>) {
  const { path, agent, sandboxProblem } = project;
  const slug = freeSlugFor(gw, project.slug, machine);
  const texts = addTexts[gw.language];
  const addOptions: Option[] = sandboxProblem
    ? [{ value: 'add', label: texts.addButton }]
    : [
        { value: 'sandbox', label: texts.withSandboxButton },
        { value: 'plain', label: texts.withoutSandboxButton },
      ];
  offer(gw, addChoice, {
    place,
    principal: place.chat.id,
    text: paragraphs(
      texts.confirm(machine ? `${machine}:${path}` : path, slug, agent),
      sandboxProblem ?? texts.aboutSandbox,
    ),
    options: [...addOptions, { value: 'cancel', label: texts.cancelButton, style: 'danger' }],
    payload: { path, slug, agent, machine },
    openFor: cardLifetimeMs(gw),
    quiet: true,
  });
}

export function onProjectsFound(
  gw: Gateway,
  result: ResultOf<'project.find'>,
  { order, place, memo }: OutboxEntry<'project.find'>,
) {
  if (!place) return;
  const machine = MachineMemo.parse(memo);
  const texts = addTexts[gw.language];
  if (result.type === 'project') offerToAdd(gw, place, machine, result);
  else if (result.type !== 'projects') showResult(gw, result, { place });
  else if (!result.total) notify(gw, place, order.query ? texts.noMatch(order.query) : texts.none);
  else {
    const { matches, total } = result;
    offer(gw, projectChoice, {
      place,
      principal: place.chat.id,
      text: paragraphs(texts.which, total > matches.length && texts.more(total - matches.length)),
      options: matches.map(({ path, name }) => ({ value: path, label: name })),
      payload: machine,
      quiet: true,
    });
  }
}

export function onProjectAdded(
  gw: Gateway,
  result: ResultOf<'project.add'>,
  { order, place, memo: machine }: OutboxEntry<'project.add'>,
) {
  if (result.type !== 'done' || !place) return showResult(gw, result, { place });
  // A joined machine announces its new workspace, and the operators are told of that.
  if (machine) return;
  const { slug } = order;
  afterCommit(gw, () => {
    considerEdit(gw, slug);
    const texts = addTexts[gw.language];
    tryToCommit(gw, 'config', () => notify(gw, place, findWorkspace(gw, slug) ? texts.added(slug) : texts.waits(slug)));
  });
}
