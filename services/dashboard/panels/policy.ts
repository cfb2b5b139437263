// Who may do what: the config file as it is now, with the groups, windows, grants and consents in the database.

import { html } from 'hono/html';
import { acceptedRoomsIn, operatorIn } from '../../../shared/config/access.ts';
import { accessByChannel, type Config } from '../../../shared/config/schema.ts';
import { presetTexts } from '../../../shared/presets/texts.ts';
import { actorOf } from '../../../shared/schema/actor.ts';
import { areConsentsInForce, isTrustInForce, kindOfTrust } from '../../../shared/schema/trust.ts';
import { consentReasonsFor } from '../store/consent.ts';
import { gatewayIsUp } from '../store/services.ts';
import { drawSummary } from '../view/card.ts';
import { hrefTo, type Page, type Panel } from '../view/page.ts';
import { badge, empty, facts, type Line, lines, link, prose, section, time } from '../view/parts.ts';

function trustLines(page: Page): Line[] {
  const { texts, format, db, now } = page;
  // The gateway closes every window and grant when it starts, so none is in force while it is down.
  if (!gatewayIsUp(page.home)) return [];
  const inForce = db.from('trust').all`ORDER BY expiresAt`.filter((trust) => isTrustInForce(trust, now));
  return inForce.map((trust) => {
    const { workspace, channel, sender, label, bypass, expiresAt } = trust;
    const kind = kindOfTrust(trust) === 'grant' ? 'granted' : 'window';
    return [
      [workspace, label && html` <code>${label}</code>`],
      `${channel ? actorOf(channel, sender) : 'terminal'} · ${texts.expiresIn(format.duration(expiresAt - now))}`,
      badge(page, bypass ? 'bypass' : kind),
    ];
  });
}

function consentLines(page: Page): Line[] {
  const { db } = page;
  const sessions = db.from('sessions').all`WHERE id IN (SELECT session FROM consents) ORDER BY usedAt DESC`;
  return sessions
    .filter(areConsentsInForce)
    .flatMap(({ id, workspace, channel, title }) =>
      db.from('consents').all`WHERE session = ${id}`.map(
        ({ agent, sender }): Line => [
          html`${workspace} <code>${agent}</code>`,
          [`${actorOf(channel, sender)} · `, link(hrefTo(page, 'runs', { session: id }), title || id)],
          badge(page, 'consented'),
        ],
      ),
    );
}

function roomRole({ db, texts }: Page, config: Config, channel: string, chat: string) {
  const bound = db.texts`SELECT workspace FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat}`;
  const slugs = config.workspaces.map(({ slug }) => slug).filter((slug) => bound.includes(slug));
  return slugs.length ? texts.roles.room(slugs.join(', ')) : texts.roles.unboundRoom;
}

function accessList(page: Page, config: Config) {
  const { texts, db } = page;
  return lines(
    [...accessByChannel(config)].flatMap(([channel, access]) => {
      const confirmed = db.texts`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL`;
      const line = (id: string, role: string): Line => [
        actorOf(channel, id),
        role,
        badge(page, access.modes[id] ?? 'assisted'),
      ];
      return [
        ...access.allowFrom.map((id) =>
          line(id, id === operatorIn(access) ? texts.roles.operator : texts.roles.sender),
        ),
        ...acceptedRoomsIn(access, confirmed).map((id) => line(id, roomRole(page, config, channel, id))),
      ];
    }),
  );
}

function scheduleList(page: Page) {
  const { texts, db } = page;
  const found = db.from('schedules', ['id', 'typed', 'workspace', 'dueAt']).all`ORDER BY dueAt`;
  if (!found.length) return empty(texts.empty.schedules);
  return lines(found.map(({ id, typed, workspace, dueAt }) => [typed, `#${id} · ${workspace}`, time(page, dueAt)]));
}

export const policy: Panel = (page) => {
  const { texts, format } = page;
  const config = page.reloadConfig();
  const { messagesPerMinute, runMinutes, cardMinutes } = config.limits;
  const consentReasons = consentReasonsFor(page, page.home, config.workspaces);
  const workspaces = config.workspaces.map(({ slug, path, agent, projectSettings }): Line => {
    const reason = consentReasons.get(slug);
    const why = reason && drawSummary(presetTexts[page.config.language].consentReason(reason));
    return [
      html`${slug} <code>${agent}</code>`,
      [path, projectSettings && ` · ${texts.projectSettings}`, why && [' · ', why]],
      reason && badge(page, 'mayNotAsk'),
    ];
  });
  const inForce = [...trustLines(page), ...consentLines(page)];
  const noneInForce = empty(
    consentReasons.size ? texts.noConsentYet([...consentReasons.keys()].join(', ')) : texts.empty.trust,
  );
  const limits = facts([
    [texts.limits.messages, format.number(messagesPerMinute)],
    [texts.limits.run, format.duration(runMinutes * 60_000)],
    [texts.limits.card, format.duration(cardMinutes * 60_000)],
  ]);
  return {
    panel: 'policy',
    lead: prose(texts.leads.policy),
    body: html`<div class="halves">
      ${section(texts.trustOpen, inForce.length ? lines(inForce) : noneInForce, link(hrefTo(page, 'audit', { kind: 'trust' }), texts.history))}
      ${section(texts.schedules, scheduleList(page), html`<small>${texts.nextDue}</small>`)}
      ${section(texts.whoMay, accessList(page, config))}
      ${section(texts.whatAsks, lines(texts.risks.map(([risk, rule]) => [risk, prose(rule)])))}
      ${section(texts.workspaces, lines(workspaces))}
      ${section(texts.limits.title, limits)}
    </div>`,
  };
};
