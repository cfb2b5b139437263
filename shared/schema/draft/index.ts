import * as answer from './answer.ts';
import * as cards from './cards.ts';
import * as forks from './forks.ts';
import * as grants from './grants.ts';
import * as lead from './lead.ts';
import * as outlast from './outlast.ts';
import * as reload from './reload.ts';
import * as status from './status.ts';

export const DRAFT_SQL = [
  status.sql,
  grants.sql,
  outlast.sql,
  answer.sql,
  reload.sql,
  cards.sql,
  forks.sql,
  lead.sql,
].join('\n');

export const DRAFT_EVENTS = {
  ...status.events,
  ...grants.events,
  ...outlast.events,
  ...answer.events,
  ...reload.events,
  ...cards.events,
  ...forks.events,
  ...lead.events,
};
