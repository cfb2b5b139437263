// The commands that show or change a session's agent, model and mode, and that list the agent's own commands.

import * as z from 'zod/v4';
import { chatCommand, lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind, optionsOf } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { agentOf, agentOptionsOf, sessionInfoOf, switchAgent } from '../../core/conversations/agent.ts';
import { mayRedirectChat } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { openSession, sessionAwaitingTask, sessionToContinue } from '../../core/conversations/routing.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import { insertSession, sessionById, updateSession } from '../../core/conversations/store.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { askerAt } from '../../core/people/access.ts';
import { refuseToControlSession } from '../../core/runs/control.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { findAnnouncement } from '../../kernel/machines/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { settingTexts } from './texts.ts';

const Setting = z.enum(['model', 'mode']);
type Setting = z.infer<typeof Setting>;

/**
 * Finds or creates the session in which to store a setting. If the command was typed outside any thread, the new session
 * gets no thread until its first task arrives.
 */
function sessionForSetting(gw: Gateway, message: Incoming, workspace: string) {
  const currentSession = sessionToContinue(gw, message, workspace);
  if (currentSession) return currentSession;
  if (message.thread) return openSession(gw, message, { workspace, title: '', hasTask: false });
  const sessionFields = { sender: message.sender.id, workspace, title: '', ownThread: false };
  return sessionAwaitingTask(gw, message, workspace) ?? insertSession(gw, message, sessionFields);
}

const reportedAgentOptions = (gw: Gateway, message: Incoming, workspace: string) =>
  agentOptionsOf(
    gw,
    sessionToContinue(gw, message, workspace) ?? sessionAwaitingTask(gw, message, workspace) ?? { workspace },
  );

/** Stores the setting, and returns the reply for the chat. */
function applySetting(gw: Gateway, session: string, setting: Setting, { value, label }: Option, actor: string) {
  updateSession(gw, session, { [setting]: value });
  audit(gw, 'session.changed', { actor, session }, { [setting]: value });
  return settingTexts[gw.language].settingChanged(setting, label);
}

export const settingChoice = choiceKind({
  name: 'setting',
  payload: sealedAs(z.object({ setting: Setting, session: z.string() })),
  decide(gw, choice, { actor, value }) {
    const { setting, session } = choice.payload;
    const refusal = refuseToControlSession(gw, askerAt(choice.place, choice.principal), sessionById(gw, session));
    if (refusal) return refusal;
    const buttonLabel = optionsOf(choice).find((option) => option.value === value)?.label ?? value;
    return applySetting(gw, session, setting, { value, label: buttonLabel.replace(/^✓ /, '') }, actor);
  },
});

/**
 * Finds the option whose value or label equals the typed name. Failing that, accepts a partial match if there is only
 * one.
 */
function optionNamed(options: Option[], typedName: string) {
  const name = typedName.toLowerCase();
  const lowerCaseNamesOf = ({ value, label }: Option) => [value.toLowerCase(), label.toLowerCase()];
  const partialMatches = options.filter((option) =>
    lowerCaseNamesOf(option).some((optionName) => optionName.includes(name)),
  );
  return (
    partialMatches.find((option) => lowerCaseNamesOf(option).includes(name)) ??
    (partialMatches.length === 1 ? partialMatches[0] : undefined)
  );
}

const chooseSetting = (setting: Setting) =>
  inWorkspace((gw, message, name, workspace) => {
    const texts = settingTexts[gw.language];
    const { options = [] } = reportedAgentOptions(gw, message, workspace)[setting] ?? {};
    if (!options.length) return texts.noOptions(setting);
    if (!mayRedirectChat(gw, message)) return conversationTexts[gw.language].notYourWork;
    const session = sessionForSetting(gw, message, workspace);
    const refusal = refuseToControlSession(gw, message, session);
    if (refusal) return refusal;
    const namedOption = name ? optionNamed(options, name) : undefined;
    if (namedOption)
      return notify(gw, placeOf(session), applySetting(gw, session.id, setting, namedOption, authorOf(message)));
    const currentValue = session[setting] ?? sessionInfoOf(session)[setting]?.current;
    offer(gw, settingChoice, {
      place: placeOf(session),
      principal: message.sender.id,
      text: paragraphs(name && texts.noSuchSetting(setting, shorten(name, 60)), texts.whichSetting(setting)),
      options: options.map(({ value, label }) => ({ value, label: value === currentValue ? `✓ ${label}` : label })),
      payload: { setting, session: session.id },
      quiet: true,
    });
    return undefined;
  });

export const modelCommand: Command = {
  name: 'model',
  argument: '[name]',
  about: { en: "Choose the agent's model", id: 'Pilih model agen' },
  run: chooseSetting('model'),
};

export const modeCommand: Command = {
  name: 'mode',
  argument: '[name]',
  about: { en: "Choose the agent's mode", id: 'Pilih mode agen' },
  needs: 'operate',
  run: chooseSetting('mode'),
};

/** The ids of the presets on the workspace's machine. */
function presetIdsFor(gw: Gateway, workspace: string, wantedAgent: string) {
  const machine = machineOf(gw, workspace);
  if (machine) return findAnnouncement(gw, machine)?.agents.map(({ id }) => id) ?? [];
  return [...loadPresets(gw.home, gw.language, [wantedAgent]).presets.keys()];
}

export const switchCommand: Command = {
  name: 'switch',
  argument: '<agent>',
  about: { en: 'Use another agent in this session', id: 'Pakai agen lain di sesi ini' },
  needs: 'operate',
  run: inWorkspace((gw, message, agent, workspace) => {
    const texts = settingTexts[gw.language];
    const presetIds = presetIdsFor(gw, workspace, agent);
    if (!presetIds.includes(agent)) return texts.noSuchPreset(agent, presetIds);
    const session = sessionForSetting(gw, message, workspace);
    if (agentOf(gw, session) === agent) return texts.sameAgent(agent);
    switchAgent(gw, [session.id], agent, authorOf(message));
    return notify(gw, placeOf(session), texts.switched(agent));
  }),
};

export const agentCommandsCommand: Command = {
  name: 'commands',
  about: { en: "List the agent's own commands", id: 'Lihat perintah milik agen' },
  run: inWorkspace((gw, message, _argument, workspace) => {
    const texts = settingTexts[gw.language];
    const { commands = [] } = reportedAgentOptions(gw, message, workspace);
    if (!commands.length) return texts.noAgentCommands;
    const rows = commands.map(({ name, description }) => md`- ${chatCommand(`/${name}`)}: ${shorten(description, 80)}`);
    return paragraphs(texts.agentCommands, lines(...rows));
  }),
};
