import { expect, it, onTestFinished } from 'vitest';
import { openContacts } from '../../../services/channel-whatsapp/contacts.ts';
import { whatsapp } from '../../../services/channel-whatsapp/manifest.ts';
import { prepareStateFolder } from '../../../shared/runtime/channel-state.ts';
import { BRAZIL, MEXICO } from '../../support/fakes/whatsapp/phone.ts';
import { makeHome } from '../../support/home.ts';

function newHome() {
  const home = makeHome();
  onTestFinished(home.remove);
  prepareStateFolder(home, whatsapp);
  return home;
}

it.each([BRAZIL, MEXICO, { written: '541123450001', id: '5491123450001' }])(
  'takes $id for $written, and no other id that is one digit away from either',
  ({ written, id }) => {
    const { listedAs } = openContacts(newHome(), () => [written]);
    const edits = (number: string) =>
      [...`${number} `].flatMap((_, at) =>
        ['', ...'0123456789'].flatMap((digit) =>
          [0, 1].map((cut) => number.slice(0, at) + digit + number.slice(at + cut)),
        ),
      );
    const served = [written, id].flatMap(edits).filter((near) => listedAs(near) === written);
    expect(new Set(served)).toEqual(new Set([written, id]));
  },
);

it('does not take a Brazilian landline for the mobile number with the same last digits', () => {
  expect(openContacts(newHome(), () => ['5511934560001']).recognise('551134560001')).toBe('551134560001');
});

it('takes no other id for a number that has written under its own, after a restart too', () => {
  const home = newHome();
  openContacts(home, () => [BRAZIL.written]).recognise(BRAZIL.written);
  const contacts = openContacts(home, () => [BRAZIL.written]);
  expect(contacts.recognise(BRAZIL.id)).toBe(BRAZIL.id);
  expect(contacts.idOf(BRAZIL.written)).toBe(BRAZIL.written);
});

it('keeps both forms apart where both are listed', () => {
  const contacts = openContacts(newHome(), () => [MEXICO.written, MEXICO.id]);
  expect(contacts.recognise(MEXICO.id)).toBe(MEXICO.id);
  expect(contacts.idOf(MEXICO.id)).toBe(MEXICO.id);
  expect(contacts.idOf(MEXICO.written)).toBe(MEXICO.written);
});
