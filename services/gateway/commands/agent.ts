// Commands about the session's agent.

import { code, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { loadPresets } from '../../../shared/presets.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offer } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import type { Incoming } from '../intake/message.ts';
import { notify } from '../outbox/outbox.ts';
import { agentOf, infoOf, offersOf } from '../sessions/agent.ts';
import { continuedBy, openSession, sessionAt } from '../sessions/find.ts';
import { placeOf } from '../sessions/sessions.ts';
import { type Handler, inWorkspace } from './command.ts';

type Setting = 'model' | 'mode';

/** A setting needs a session to live in, so where the next task would open one, it is opened now. */
const sessionFor = (gw: Gateway, message: Incoming, workspace: string) =>
  continuedBy(gw, message, workspace) ?? openSession(gw, message, { workspace, title: '', busy: false });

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

export const settingChoice: ChoiceKind<{ setting: Setting; session: string }> = {
  name: 'setting',
  decide(gw, { channel, options, payload: { setting, session } }, { by, value }) {
    if (setting === 'model') gw.db.run`UPDATE sessions SET model = ${value} WHERE id = ${session}`;
    else gw.db.run`UPDATE sessions SET mode = ${value} WHERE id = ${session}`;
    audit(gw, 'session.changed', { actor: actorOf(channel, by.id), session }, { [setting]: value });
    const label = options.find((option) => option.value === value)?.label.replace(/^✓ /, '');
    return commandTexts[gw.language].settingChanged(setting, label ?? value);
  },
};

export const chooseSetting = (setting: Setting) =>
  inWorkspace((gw, message, _argument, workspace) => {
    const texts = commandTexts[gw.language];
    const offered = offersOf(gw, continuedBy(gw, message, workspace) ?? { agent: null, workspace })[setting];
    if (!offered?.options.length) return texts.noOffers(setting);
    const session = sessionFor(gw, message, workspace);
    const current = session[setting] ?? infoOf(session)[setting]?.current;
    return void offer(gw, settingChoice, {
      place: placeOf(session),
      principal: message.sender.id,
      text: texts.whichSetting(setting),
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
