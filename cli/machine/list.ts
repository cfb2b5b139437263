// The machines that have joined this gateway, for `caraka machine list`, `status` and `doctor`.

import type { Language } from '../../shared/base/catalogue.ts';
import { columns, paint } from '../../shared/cli-kit/output.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { enrolledMachines } from '../../shared/wire/enrolment.ts';
import { findJoinRecord } from './records.ts';
import { machineTexts } from './texts.ts';

export interface MachineView {
  name: string;
  /** `unknown` if the gateway is not running, or does not answer. */
  state: 'online' | 'offline' | 'unknown';
  isOnline: boolean;
  offlineSince?: number;
  workspaces: string[];
  authorizedKeysLine?: string;
}

async function askForMachines(context: Context) {
  try {
    // Loaded on demand, so that `caraka status` needs no ZeroMQ where no machine has joined.
    const { askGateway } = await import('../bridge/control.ts');
    return (await askGateway(context, { type: 'machines' })).machines;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

export async function listMachines(context: Context): Promise<MachineView[]> {
  const names = enrolledMachines(context.home);
  const reports = names.length ? await askForMachines(context) : [];
  return names.map((name) => {
    const { isOnline = false, offlineSince, workspaces = [] } = reports?.find((report) => report.name === name) ?? {};
    const knownState = isOnline ? 'online' : 'offline';
    const { authorizedKeysLine } = findJoinRecord(context.home, name) ?? {};
    return { name, state: reports ? knownState : 'unknown', isOnline, offlineSince, workspaces, authorizedKeysLine };
  });
}

export function describeMachineState(language: Language, { state, offlineSince }: MachineView) {
  const texts = machineTexts[language];
  if (!offlineSince) return texts.states[state];
  return texts.offlineSince(
    new Date(offlineSince).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' }),
  );
}

export const describeSlugs = ({ workspaces }: MachineView) => workspaces.map((slug) => `@${slug}`).join(', ') || '-';

export function formatMachineTable(language: Language, machines: MachineView[]) {
  const rows = machines.map((machine) => [
    machine.name,
    describeMachineState(language, machine),
    describeSlugs(machine),
  ]);
  return columns([machineTexts[language].columns, ...rows], (cell, row, column) => {
    const machine = machines[row - 1];
    if (!machine) return paint('dim', cell);
    return column === 1 ? paint(machine.isOnline ? 'green' : 'yellow', cell) : cell;
  });
}
