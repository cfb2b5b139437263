import { servicesFor } from '../../shared/config/changes.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import { describeContainment, probeContainment } from '../../shared/runtime/containment.ts';
import { launchEnvironment } from '../../shared/runtime/environment.ts';
import { probeConfinement } from '../bridge/confine/command.ts';
import { isConfinable } from '../bridge/processes.ts';
import type { Check, ContextWithConfig } from './check.ts';
import { doctorTexts } from './texts.ts';

const checkConfinement: Check<ContextWithConfig> = ({ home, config, language }, report) => {
  const texts = doctorTexts[language].confinement;
  const confinement = probeConfinement(home, config, launchEnvironment(home));
  if (confinement.state === 'broken') return report.warn(texts.broken(confinement.detail));
  if (confinement.state !== 'on') return report.warn(texts[confinement.state]);
  const unconfined = readBridge(home).alive.filter(({ name, isConfined }) => isConfinable(name) && !isConfined);
  if (unconfined.length) report.warn(texts.needsRestart(unconfined.map(({ name }) => name).join(', ')));
  else report.ok(texts.on);
};

/** Checks that agents are contained, and that channels and the review page are confined. */
export const checkContainment: Check<ContextWithConfig> = (context, report) => {
  const { config, language } = context;
  const containment = probeContainment(config.containment);
  report[containment.state === 'on' ? 'ok' : 'warn'](describeContainment(containment, language));
  if (servicesFor(config).some(isConfinable)) return checkConfinement(context, report);
};
