// Commands about the session's agent.

import { code, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { loadPresets } from '../../../shared/presets.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, type Option, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import type { Incoming } from '../intake/message.ts';
import { notify } from '../outbox/outbox.ts';
import { agentOf, infoOf, offersOf } from '../sessions/agent.ts';
import { continuedBy, openSession, sessionAt } from '../sessions/find.ts';
import { openSessionsOf, placeOf } from '../sessions/sessions.ts';
import { stateOf } from '../sessions/state.ts';
import { type Handler, inWorkspace } from './command.ts';

type Setting = 'model' | 'mode';

/** A setting needs a session to live in, so where the next task would open one, it is opened now. */
function sessionFor(gw: Gateway, message: Incoming, workspace: string) {
  const continued = continuedBy(gw, message, workspace);
  if (continued) return continued;
  // Several settings in a row are for one session, not for a new thread each.
  const [latest] = message.thread ? [] : openSessionsOf(gw, message, 1);
  if (latest?.workspace === workspace && stateOf(gw, latest) === 'idle') return latest;
  return openSession(gw, message, { workspace, title: '', busy: false });
}

export const switchAgent = inWorkspace((gw, message, id, workspace) => {
  const texts = commandTexts[gw.language];
  const { presets } = loadPresets(gw.home, gw.language, [id]);
  if (!presets.has(id)) return texts.noSuchPreset(id, [...presets.keys()]);
  const session = sessionFor(gw, message, workspace);
  if (agentOf(gw, session) === id) return texts.sameAgent(id);
  gw.db.run`UPDATE sessions SET agent = ${id}, model = NULL, mode = NULL WHERE id = ${session.id}`;
  audit(gw, 'session.changed', { actor: authorOf(message), session: session.id }, { agent: id });
  return void notify(gw, placeOf(session), texts.switched(id));
});

type Offered = Pick<Option, 'value' | 'label'>;

function applySetting(gw: Gateway, session: string, setting: Setting, { value, label }: Offered, actor: string) {
  if (setting === 'model') gw.db.run`UPDATE sessions SET model = ${value} WHERE id = ${session}`;
  else gw.db.run`UPDATE sessions SET mode = ${value} WHERE id = ${session}`;
  audit(gw, 'session.changed', { actor, session }, { [setting]: value });
  return commandTexts[gw.language].settingChanged(setting, label);
}

export const settingChoice: ChoiceKind<{ setting: Setting; session: string }> = {
  name: 'setting',
  decide(gw, { channel, options, payload: { setting, session } }, { by, value }) {
    const label = options.find((option) => option.value === value)?.label.replace(/^✓ /, '') ?? value;
    return applySetting(gw, session, setting, { value, label }, actorOf(channel, by.id));
  },
};

/** The option of that id or label, or else the only one that contains the typed name. */
function optionNamed(options: Offered[], typed: string) {
  const name = typed.toLowerCase();
  const namesOf = ({ value, label }: Offered) => [value.toLowerCase(), label.toLowerCase()];
  const partial = options.filter((option) => namesOf(option).some((each) => each.includes(name)));
  return partial.find((option) => namesOf(option).includes(name)) ?? (partial.length === 1 ? partial[0] : undefined);
}

export const chooseSetting = (setting: Setting) =>
  inWorkspace((gw, message, name, workspace) => {
    const texts = commandTexts[gw.language];
    const offered = offersOf(gw, continuedBy(gw, message, workspace) ?? { agent: null, workspace })[setting];
    if (!offered?.options.length) return texts.noOffers(setting);
    const session = sessionFor(gw, message, workspace);
    const named = name ? optionNamed(offered.options, name) : undefined;
    if (named)
      return void notify(gw, placeOf(session), applySetting(gw, session.id, setting, named, authorOf(message)));
    const current = session[setting] ?? infoOf(session)[setting]?.current;
    return void offer(gw, settingChoice, {
      place: placeOf(session),
      principal: message.sender.id,
      text: paragraphs(name && texts.noSuchSetting(setting, shorten(name, 60)), texts.whichSetting(setting)),
      options: offered.options.map(({ value, label }) => ({ value, label: value === current ? `✓ ${label}` : label })),
      payload: { setting, session: session.id },
      quiet: true,
    });
  });

export const listAgentCommands = inWorkspace((gw, message, _argument, workspace) => {
  const texts = commandTexts[gw.language];
  const { commands = [] } = offersOf(gw, continuedBy(gw, message, workspace) ?? { agent: null, workspace });
  if (!commands.length) return texts.noAgentCommands;
  return paragraphs(
    texts.agentCommands,
    lines(...commands.map(({ name, description }) => md`- ${code(`/${name}`)}: ${shorten(description, 80)}`)),
  );
});

export const showUsage: Handler = (gw, message) => {
  const texts = commandTexts[gw.language];
  const session = sessionAt(gw, message);
  const usage = session && infoOf(session).usage;
  return usage ? texts.usage(usage) : texts.noUsage;
};
