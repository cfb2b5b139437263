// What the runner does on a joined machine: it reaches the gateway through ssh, announces its workspaces, and follows
// its own config instead of the gateway's. Loaded only if the config has a `gateway` section.
import type { GatewayAddress } from '../../../../shared/config/schema.ts';
import type { Containment } from '../../../../shared/runtime/containment.ts';
import { describeSshEnd } from '../../../../shared/ssh/failure.ts';
import { RELAY_EXIT, type SshEnd } from '../../../../shared/ssh/ssh.ts';
import { sshTexts } from '../../../../shared/ssh/texts.ts';
import type { RefusalReason } from '../../../../shared/wire/handshake.ts';
import type { Link } from '../../../../shared/wire/link.ts';
import type { Order, OutgoingResult } from '../../../../shared/wire/messages.ts';
import type { Runner } from '../../feature.ts';
import { describeMachine } from './announcement.ts';
import { followOwnConfig } from './own-config.ts';
import { refusalOf } from './refusals.ts';
import { openTunnel } from './tunnel.ts';

/** Longer than ssh's own timeout, whose error says more, and shorter than the time that `caraka start` waits. */
const FIRST_ANSWER_TIMEOUT_MS = 12_000;

interface JoinedOptions {
  gateway: GatewayAddress;
  link: Link<'runner'>;
  containment: Containment;
  configText: string;
}

export function joinGateway(runner: Runner, { gateway, link, containment, configText }: JoinedOptions) {
  const { service, runs, pool } = runner;
  const { config, log } = service;
  const texts = () => sshTexts[config.language];
  let isWelcome = false;

  function reportProblem(problem: string) {
    isWelcome = false;
    clearTimeout(silenceTimer);
    service.report({ state: 'degraded', problem, containment });
  }

  /** A removed machine can get no answer to a card and no /stop, and the chat has been told that its tasks ended. */
  function endAllWork() {
    runs.cancelAll();
    void pool.endAll();
  }

  function onSshEnd(end: SshEnd) {
    if (end.code === RELAY_EXIT.notEnrolled) endAllWork();
    reportProblem(describeSshEnd(end, gateway, config.language));
  }

  async function announce() {
    // The next welcome announces the config as it is then.
    if (!isWelcome) return;
    try {
      const reply = await link.say({ type: 'machine.announced', ...describeMachine(service) });
      if (reply.refused) log.error('announcement refused', { reply });
      else if (reply.renames.length) ownConfig.rename(reply.renames);
    } catch (error) {
      log.error('workspaces not announced', { error });
    }
  }

  const silenceTimer = setTimeout(() => reportProblem(texts().silent(gateway.ssh)), FIRST_ANSWER_TIMEOUT_MS);
  const tunnel = openTunnel(service, gateway, onSshEnd);
  const ownConfig = followOwnConfig(runner, {
    startText: configText,
    areAgentsContained: containment.state === 'on',
    onApplied: announce,
  });
  // The file may have been edited while the runner was down.
  ownConfig.considerEdit();

  return {
    /** Calls `carryOut` at once, unless this machine refuses the order. */
    async onOrder(order: Order<'runner'>, carryOut: () => Promise<OutgoingResult>): Promise<OutgoingResult> {
      const refusal = refusalOf(order, config.language);
      if (refusal) return { type: 'failed', text: refusal };
      const result = await carryOut();
      // Announce the new workspace ahead of the result, so that the gateway can use it at once.
      if (order.type === 'project.add') ownConfig.considerEdit();
      return result;
    },
    onWelcome() {
      isWelcome = true;
      clearTimeout(silenceTimer);
      tunnel.resetBackoff();
      void announce();
    },
    onDisconnect() {
      if (isWelcome) reportProblem(texts().lost(gateway.ssh));
    },
    onRefused(why: RefusalReason) {
      if (why === 'not-enrolled') endAllWork();
      reportProblem(texts().refusals[why](gateway.ssh, gateway.machine));
    },
    close: tunnel.close,
  };
}
