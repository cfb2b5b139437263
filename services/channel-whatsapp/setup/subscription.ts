// Meta sends webhooks only to an app that is subscribed to the business account. Meta's dashboard does not always
// subscribe the app, so set-up checks.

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
 * Checks whether the app is subscribed. If it is not, resolves to a function that subscribes it. The check itself
 * changes nothing, because `caraka doctor` runs it too.
 */
export async function checkSubscription({ language, dialog }: Setup, graph: Graph) {
  const texts = initWhatsAppTexts[language].cloud;
  // Only warn if the check fails. The token may lack permission to read the account although the app is subscribed.
  const subscription = await dialog.wait(texts.checking, (signal) =>
    graph.findSubscription(signal).catch((error) => {
      dialog.warn(texts.subscriptionUnknown(reasonOf(error), commandLineFor('init whatsapp')));
      return undefined;
    }),
  );
  if (!subscription || subscription.subscribed) return;
  dialog.warn(texts.notSubscribed(commandLineFor('init whatsapp')));
  return async function subscribe() {
    await dialog.wait(texts.subscribing, (signal) =>
      graph.subscribe(subscription.account, signal).catch((error) => {
        throw new Refusal(texts.subscriptionRefused(reasonOf(error)));
      }),
    );
    dialog.done(texts.subscribed);
  };
}
