// Who may do what: the config as it is now, and what has been opened or confirmed since.

import { html } from 'hono/html';
import { loadConfig } from '../../../shared/config/load.ts';
import { accessByChannel, type Config } from '../../../shared/config/schema.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { gatewayIsUp } from '../store/services.ts';
import { hrefTo, type Page, type Panel } from '../view/page.ts';
import { badge, empty, facts, type Line, lines, link, prose, section, time } from '../view/parts.ts';

interface Trust extends Record<'channel' | 'sender' | 'label', string | null> {
  workspace: string;
  bypass: number;
  expiresAt: number;
}

function trusts(page: Page) {
  const { texts, format, db, now } = page;
  // The gateway closes them all as it starts, so without it none is in force.
  const open = gatewayIsUp(page.home)
    ? db.all<Trust>`SELECT workspace, channel, sender, label, bypass, expiresAt FROM trust
        WHERE expiresAt > ${now} ORDER BY expiresAt`
    : [];
  if (!open.length) return empty(texts.empty.trust);
  return lines(
    open.map(({ workspace, channel, sender, label, bypass, expiresAt }) => [
      [workspace, label && html` <code>${label}</code>`],
      `${channel ? actorOf(channel, sender) : 'terminal'} · ${texts.expiresIn(format.span(expiresAt - now))}`,
      badge(page, bypass ? 'bypass' : label ? 'granted' : 'window'),
    ]),
  );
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
        ...[...rooms].map((id) => line(id, texts.roles.room)),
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
  const config = loadConfig(page.home);
  const { messagesPerMinute, runMinutes, cardMinutes } = config.limits;
  const workspaces = config.workspaces.map(
    ({ slug, path, agent, projectSettings }): Line => [
      slug,
      [path, projectSettings && ` · ${texts.projectSettings}`],
      html`<span class="quiet">${agent}</span>`,
    ],
  );
  const limits = facts([
    [texts.limits.messages, format.number(messagesPerMinute)],
    [texts.limits.run, format.span(runMinutes * 60_000)],
    [texts.limits.card, format.span(cardMinutes * 60_000)],
  ]);
  return {
    panel: 'policy',
    lead: prose(texts.leads.policy),
    body: html`<div class="halves">
      ${section(texts.trustOpen, trusts(page), link(hrefTo(page, 'audit', { kind: 'trust' }), texts.history))}
      ${section(texts.schedules, schedules(page), html`<small>${texts.nextDue}</small>`)}
      ${section(texts.whoMay, access(page, config))}
      ${section(texts.whatAsks, lines(texts.risks.map(([risk, rule]) => [risk, rule])))}
      ${section(texts.workspaces, lines(workspaces))}
      ${section(texts.limits.title, limits)}
    </div>`,
  };
};
