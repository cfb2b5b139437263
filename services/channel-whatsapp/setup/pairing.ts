// Pairing on WhatsApp, for either provider. Only a message shows the id under which WhatsApp knows a person.

import { type Person, pair, qrCode } from '../../../shared/cli-kit/pairing.ts';
import type { Connection, Setup } from '../../../shared/cli-kit/step.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { whatsapp } from '../manifest.ts';
import type { Heard } from '../said.ts';
import { initWhatsAppTexts } from './texts.ts';

/** What setting up a provider yields. */
export interface WhatsAppConnection extends Connection {
  /** The ids of the people who paired. */
  paired: string[];
}

/** A command, so that a copy which reaches the running bridge gets the help and starts no task. */
const messageWith = (code: string) => `/start ${code}`;

export function createPairing(setup: Setup) {
  const { language, dialog, config } = setup;
  const t = initWhatsAppTexts[language].pairing;
  const served = new Set(settingsOf(config, whatsapp)?.allowFrom);
  let awaited: { text: string; resolve(person: Person): void } | undefined;

  return {
    /** Takes a message that arrived during set-up. Returns whether it may be a task, and so must not be lost. */
    hear({ fact }: Heard) {
      if ((fact.type !== 'message' && fact.type !== 'tap') || fact.chat.room) return false;
      if (fact.type === 'tap' || fact.text.trim() !== awaited?.text) return served.has(fact.sender.id);
      // The prefix marks a person whose number Meta withheld, whom `allowFrom` cannot name.
      if (fact.sender.id.startsWith('user:')) dialog.warn(t.noNumber);
      else if (!fact.forwardedFrom) {
        served.add(fact.sender.id);
        awaited.resolve(fact.sender);
      }
      return false;
    },

    /** Resolves to the id of whoever sent the code to `number`. `failure` rejects if no message can arrive any more. */
    async run(number: string, failure?: Promise<never>) {
      const digits = number.replace(/\D/g, '');
      const person = await pair(setup, {
        invite(code) {
          const link = `https://wa.me/${digits}?text=${encodeURIComponent(messageWith(code))}`;
          dialog.show(`\n${qrCode(link)}\n${link}`);
        },
        hint: t.invite,
        listen: (code, signal) =>
          new Promise((resolve, reject) => {
            awaited = { text: messageWith(code), resolve };
            signal.addEventListener('abort', () => reject(signal.reason));
            failure?.catch(reject);
          }),
      });
      return person.id;
    },
  };
}
