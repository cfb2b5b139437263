import type { Bridge } from '../../support/bridge.ts';
import type { Sending } from '../../support/fakes/telegram/people.ts';
import type { Person } from '../../support/person.ts';

/** Sends a task in a new session and waits for its answer. Returns the prompt that the agent got. */
export async function promptFor(bridge: Bridge, person: Person, text: string, sending?: Sending) {
  person.say('/new');
  await person.sees(/New session|Sesi baru/);
  return continueWith(bridge, person, text, sending);
}

export async function continueWith(bridge: Bridge, person: Person, text: string, sending?: Sending) {
  const before = bridge.agent.events('prompt').length;
  person.say(person.chat < 0 ? `@${bridge.tg.bot.username} ${text}` : text, sending);
  const prompt = await bridge.agent.event('prompt', before);
  const unsettled = 'SELECT 1 FROM runs WHERE endedAt IS NULL UNION ALL SELECT 1 FROM observing';
  await bridge.until('the run to be remembered', () => !bridge.db().prepare(unsettled).get());
  return prompt.text;
}

export async function note(person: Person, text: string) {
  person.say(`/remember ${text}`);
  return /\/(?:forget|lupakan) (\d+)/.exec((await person.sees('🧠')).text)?.[1];
}
