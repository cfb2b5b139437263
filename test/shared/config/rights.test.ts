import fc from 'fast-check';
import { expect, it } from 'vitest';
import { may, ROLES } from '../../../shared/config/rights.ts';

const settings = { seed: 15, numRuns: 3000 };
/** From the least to the most. */
const ACTIONS = ['read', 'change', 'approve', 'operate', 'administer'];
const SLUGS = ['shop', 'blog', 'docs'];

const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const slugs = fc.subarray(SLUGS);
const action = fc.constantFrom(...ACTIONS);
const person = fc.record({ role: fc.constantFrom(...ROLES), workspaces: optional(slugs) });
const where = fc.record({
  workspace: optional(fc.constantFrom(...SLUGS)),
  roomWorkspaces: optional(slugs),
  isReadOnly: fc.boolean(),
});

/** Checks that `holds` is true of every generated case that `may` allows, and that there are many such cases. */
function forEveryAllowed(holds) {
  let allowedCount = 0;
  const property = fc.property(person, action, where, (who, what, place) => {
    if (!may(who, what, place)) return true;
    allowedCount++;
    return holds(who, what, place);
  });
  fc.assert(property, settings);
  expect(allowedCount).toBeGreaterThan(500);
}

it('gives each role its actions', () => {
  expect(Object.fromEntries(ROLES.map((role) => [role, ACTIONS.filter((each) => may({ role }, each))]))).toEqual({
    operator: ACTIONS,
    member: ['read', 'change', 'approve'],
    guest: ['read', 'change'],
    viewer: ['read'],
  });
});

it('allows a stranger nothing', () => {
  fc.assert(
    fc.property(action, where, (what, place) => !may(undefined, what, place)),
    settings,
  );
});

it('allows an unconfirmed account nothing', () => {
  forEveryAllowed((who, what, place) => !may(who, what, { ...place, isUnconfirmed: true }));
});

it('allows nothing in a workspace that the person or the room lacks', () => {
  forEveryAllowed(
    ({ workspaces = SLUGS }, _what, { workspace, roomWorkspaces = SLUGS }) =>
      !workspace || (workspaces.includes(workspace) && roomWorkspaces.includes(workspace)),
  );
});

it('lets no limited person administer, and nobody change or approve where it is read-only', () => {
  forEveryAllowed(
    (who, what, { isReadOnly }) =>
      !(what === 'administer' && who.workspaces) && !(isReadOnly && ['change', 'approve'].includes(what)),
  );
});

it('takes nothing away when a role rises or a limit is lifted', () => {
  forEveryAllowed(
    (who, what, place) =>
      ROLES.slice(0, ROLES.indexOf(who.role)).every((role) => may({ ...who, role }, what, place)) &&
      may({ role: who.role }, what, place) &&
      may(who, what, { ...place, roomWorkspaces: undefined }) &&
      may(who, what, { ...place, isReadOnly: false }),
  );
});

it('allows each lesser action too, where it is not read-only', () => {
  forEveryAllowed((who, what, place) =>
    ACTIONS.slice(0, ACTIONS.indexOf(what)).every((lesser) => may(who, lesser, { ...place, isReadOnly: false })),
  );
});

it('does not let a limit take anything from the workspaces that it names', () => {
  const property = fc.property(person, action, slugs, (who, what, roomWorkspaces) =>
    roomWorkspaces
      .filter((workspace) => what !== 'administer' && (who.workspaces ?? SLUGS).includes(workspace))
      .every((workspace) => may(who, what, { workspace, roomWorkspaces }) === may({ role: who.role }, what)),
  );
  fc.assert(property, settings);
});
