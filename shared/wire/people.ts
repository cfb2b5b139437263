// The order that writes an invited person into the config.
import { Addition } from '../config/additions.ts';
import { Done, order } from './define.ts';
import { Id } from './values.ts';

export const peopleOrders = [
  order('person.add', {
    to: 'runner',
    about: "Writes the id of a confirmed invitation into config.yaml's `people`, unless it is there already.",
    params: { invitation: Id, addition: Addition },
    results: [Done],
  }),
];
