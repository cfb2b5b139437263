// Pairs a sender, with either provider. The sender must write a message, since nothing else reveals their WhatsApp id.

import { type Person, pair, qrCode } from '../../../shared/cli-kit/pairing.ts';
import { sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { ChannelSetupResult, Setup } from '../../../shared/cli-kit/step.ts';
import type { InboundEvent } from '../inbound.ts';
import { whatsapp } from '../manifest.ts';
import { initWhatsAppTexts } from './texts.ts';

/** The result of setting up the Cloud API or Baileys. */
export interface WhatsAppConnection extends ChannelSetupResult {
  /** The ids of the people who paired. */
  paired: string[];
}

/** The code is sent as a command, so that if the running bridge receives it, it shows the help and starts no task. */
const pairingMessage = (code: string) => `/start ${code}`;

export function createPairing(setup: Setup) {
  const { language, dialog, config } = setup;
  const texts = initWhatsAppTexts[language].pairing;
  const allowedSenders = new Set(sendersOf(config, whatsapp.name));
  let awaitedMessage: { text: string; resolve(person: Person): void } | undefined;

  return {
    /**
     * Checks whether a message that arrives during set-up is the pairing code. Returns true if it may instead be a task
     * from an allowed sender, which the caller must then keep for the bridge.
     */
    handleEvent({ fact }: InboundEvent) {
      if ((fact.type !== 'message' && fact.type !== 'tap') || fact.chat.room) return false;
      if (fact.type === 'tap' || fact.text.trim() !== awaitedMessage?.text) return allowedSenders.has(fact.sender.id);
      // An id that starts with `user:` means that Meta withheld the phone number, which the config needs.
      if (fact.sender.id.startsWith('user:')) dialog.warn(texts.noNumber);
      else if (!fact.forwardedFrom) {
        allowedSenders.add(fact.sender.id);
        awaitedMessage.resolve(fact.sender);
      }
      return false;
    },

    /**
     * Asks the user to send a pairing code to `number`, and resolves to the id of whoever sends it. The caller rejects
     * `failure` to end the wait, for example when the connection is lost.
     */
    async run(number: string, failure?: Promise<never>) {
      const digits = number.replace(/\D/g, '');
      const person = await pair(setup, {
        invite(code) {
          const link = `https://wa.me/${digits}?text=${encodeURIComponent(pairingMessage(code))}`;
          dialog.show(`\n${qrCode(link)}\n${link}`);
        },
        hint: texts.invite,
        listen: (code, signal) =>
          new Promise((resolve, reject) => {
            awaitedMessage = { text: pairingMessage(code), resolve };
            signal.addEventListener('abort', () => reject(signal.reason));
            failure?.catch(reject);
          }),
      });
      return person.id;
    },
  };
}
