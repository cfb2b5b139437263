// Meta sends an app no webhook until it is subscribed to the business account, and its dashboard does not always do that.

import { messageOf } from '../../../shared/base/errors.ts';
import { failureOf } from '../../../shared/channel-kit/failure.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { type Graph, GraphError } from '../cloud/graph.ts';
import { initWhatsAppTexts } from './texts.ts';

function reasonOf(error: unknown) {
  if (!(error instanceof GraphError || failureOf(error))) throw error;
  return escapeControls(messageOf(error));
}

/**
 * Changes nothing, since `doctor` runs it too. If the app is not subscribed, resolves to a function that subscribes it.
 */
export async function checkSubscription({ language, dialog }: Setup, graph: Graph) {
  const t = initWhatsAppTexts[language].cloud;
  // A failed check is only a warning: a token that may not read the account still works if the app is subscribed.
  const found = await dialog.wait(t.checking, (signal) =>
    graph.findSubscription(signal).catch((error) => {
      dialog.warn(t.subscriptionUnknown(reasonOf(error), commandLineFor('init whatsapp')));
      return undefined;
    }),
  );
  if (!found || found.subscribed) return;
  dialog.warn(t.notSubscribed(commandLineFor('init whatsapp')));
  return async function subscribe() {
    await dialog.wait(t.subscribing, (signal) =>
      graph.subscribe(found.account, signal).catch((error) => {
        throw new Refusal(t.subscriptionRefused(reasonOf(error)));
      }),
    );
    dialog.done(t.subscribed);
  };
}
