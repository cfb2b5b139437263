// Who may do what: the config as it is now, and what has been opened or confirmed since.

import { html } from 'hono/html';
import { loadConfig } from '../../../shared/config/load.ts';
import { accessByChannel, type Config } from '../../../shared/config/schema.ts';
import { presetTexts } from '../../../shared/presets/texts.ts';
import { actorOf } from '../../../shared/schema/actor.ts';
import { CHANNELS } from '../../channels.ts';
import { doubtsAbout } from '../store/doubts.ts';
import { gatewayIsUp } from '../store/services.ts';
import { drawSummary } from '../view/card.ts';
import { hrefTo, type Page, type Panel } from '../view/page.ts';
import { badge, empty, facts, type Line, lines, link, prose, section, time } from '../view/parts.ts';

interface Trust extends Record<'channel' | 'sender' | 'label', string | null> {
  workspace: string;
  bypass: number;
  expiresAt: number;
}

function trusts(page: Page): Line[] {
  const { texts, format, db, now } = page;
  // The gateway closes them all as it starts, so without it none is in force.
  const open = gatewayIsUp(page.home)
    ? db.all<Trust>`SELECT workspace, channel, sender, label, bypass, expiresAt FROM trust
        WHERE expiresAt > ${now} ORDER BY expiresAt`
    : [];
  return open.map(({ workspace, channel, sender, label, bypass, expiresAt }) => [
    [workspace, label && html` <code>${label}</code>`],
    `${channel ? actorOf(channel, sender) : 'terminal'} · ${texts.expiresIn(format.span(expiresAt - now))}`,
    badge(page, bypass ? 'bypass' : label ? 'granted' : 'window'),
  ]);
}

/** Unlike a window, a consent outlasts a restart. It ends with its session, or at `/lock`. */
function consents(page: Page): Line[] {
  const given = page.db.all<Record<'session' | 'workspace' | 'agent' | 'channel' | 'sender' | 'title', string>>`
    SELECT session, workspace, consents.agent, channel, consents.sender, title
    FROM consents CROSS JOIN sessions ON sessions.id = session WHERE closedAt IS NULL ORDER BY usedAt DESC`;
  return given.map(({ session, workspace, agent, channel, sender, title }) => [
    html`${workspace} <code>${agent}</code>`,
    [`${actorOf(channel, sender)} · `, link(hrefTo(page, 'runs', { session }), title || session)],
    badge(page, 'consented'),
  ]);
}

function roomRole({ db, texts }: Page, config: Config, channel: string, chat: string) {
  const bound = db.all<{ workspace: string }>`SELECT workspace FROM roomWorkspaces
    WHERE channel = ${channel} AND chat = ${chat}`.map(({ workspace }) => workspace);
  const slugs = config.workspaces.map(({ slug }) => slug).filter((slug) => bound.includes(slug));
  return slugs.length ? texts.roles.room(slugs.join(', ')) : texts.roles.unboundRoom;
}

function access(page: Page, config: Config) {
  const { texts, db } = page;
  return lines(
    [...accessByChannel(config)].flatMap(([channel, { allowFrom, allowChats, modes }]) => {
      const paired = db.all<{ id: string }>`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL`;
      const rooms = new Set([...allowChats, ...paired.map(({ id }) => id)].filter((id) => !allowFrom.includes(id)));
      const line = (id: string, role: string): Line => [
        actorOf(channel, id),
        role,
        badge(page, modes[id] ?? 'assisted'),
      ];
      return [
        ...allowFrom.map((id, index) => line(id, index ? texts.roles.sender : texts.roles.operator)),
        ...[...rooms].map((id) => line(id, roomRole(page, config, channel, id))),
      ];
    }),
  );
}

function schedules(page: Page) {
  const { texts, db } = page;
  const found = db.all<Record<'typed' | 'workspace', string> & Record<'id' | 'dueAt', number>>`
    SELECT id, typed, workspace, dueAt FROM schedules ORDER BY dueAt`;
  if (!found.length) return empty(texts.empty.schedules);
  return lines(found.map(({ id, typed, workspace, dueAt }) => [typed, `#${id} · ${workspace}`, time(page, dueAt)]));
}

export const policy: Panel = (page) => {
  const { texts, format } = page;
  const config = loadConfig(page.home, CHANNELS);
  const { messagesPerMinute, runMinutes, cardMinutes } = config.limits;
  const doubts = doubtsAbout(page, page.home, config.workspaces);
  const workspaces = config.workspaces.map(({ slug, path, agent, projectSettings }): Line => {
    const doubt = doubts.get(slug);
    const why = doubt && drawSummary(presetTexts[page.config.language].consentReason(doubt));
    return [
      html`${slug} <code>${agent}</code>`,
      [path, projectSettings && ` · ${texts.projectSettings}`, why && [' · ', why]],
      doubt && badge(page, 'mayNotAsk'),
    ];
  });
  const inForce = [...trusts(page), ...consents(page)];
  const noneInForce = empty(doubts.size ? texts.noConsentYet([...doubts.keys()].join(', ')) : texts.empty.trust);
  const limits = facts([
    [texts.limits.messages, format.number(messagesPerMinute)],
    [texts.limits.run, format.span(runMinutes * 60_000)],
    [texts.limits.card, format.span(cardMinutes * 60_000)],
  ]);
  return {
    panel: 'policy',
    lead: prose(texts.leads.policy),
    body: html`<div class="halves">
      ${section(texts.trustOpen, inForce.length ? lines(inForce) : noneInForce, link(hrefTo(page, 'audit', { kind: 'trust' }), texts.history))}
      ${section(texts.schedules, schedules(page), html`<small>${texts.nextDue}</small>`)}
      ${section(texts.whoMay, access(page, config))}
      ${section(texts.whatAsks, lines(texts.risks.map(([risk, rule]) => [risk, prose(rule)])))}
      ${section(texts.workspaces, lines(workspaces))}
      ${section(texts.limits.title, limits)}
    </div>`,
  };
};
