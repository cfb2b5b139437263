// Meta sends an app no webhook until it is subscribed to the business account, and its dashboard does not always do that.
import { failureOf } from '../../../shared/channel/failure.ts';
import { messageOf } from '../../../shared/errors.ts';
import { initWhatsAppTexts } from '../../../shared/texts/init-whatsapp.ts';
import { type Graph, GraphError } from '../../../shared/whatsapp/graph.ts';
import { ownCommand } from '../../hint.ts';
import { inert } from '../../output.ts';
import { Refusal } from '../../verb.ts';
import type { Setup } from '../step.ts';

function reasonOf(error: unknown) {
  if (!(error instanceof GraphError || failureOf(error))) throw error;
  return inert(messageOf(error));
}

/** Only reads, since `doctor` runs it too. If the subscription is missing, it resolves to how to make it. */
export async function checkSubscription({ language, dialog }: Setup, graph: Graph) {
  const t = initWhatsAppTexts[language].cloud;
  // A token that may only send messages is enough for an app that is subscribed already.
  const found = await dialog.wait(t.checking, (signal) =>
    graph.findSubscription(signal).catch((error) => {
      dialog.warn(t.subscriptionUnknown(reasonOf(error), ownCommand('init whatsapp')));
      return undefined;
    }),
  );
  if (!found || found.subscribed) return;
  dialog.warn(t.notSubscribed(ownCommand('init whatsapp')));
  return async function subscribe() {
    await dialog.wait(t.subscribing, (signal) =>
      graph.subscribe(found.account, signal).catch((error) => {
        throw new Refusal(t.subscriptionRefused(reasonOf(error)));
      }),
    );
    dialog.done(t.subscribed);
  };
}
