// The way to the database. Only a file named store.ts imports this, and it is the only writer of its tables.

import type { Gateway } from '../context.ts';
import { INTERNALS } from '../internals.ts';

export const sqlOf = (gw: Gateway) => gw[INTERNALS].sql;
