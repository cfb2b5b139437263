// The policy page shows who may do what. It combines the current config file with the groups, trust windows, grants and
// consents in the database.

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
import {
  drawBadge,
  drawEmptyState,
  drawFacts,
  drawLines,
  drawProse,
  drawSection,
  drawTime,
  type Line,
  link,
} from '../view/parts.ts';

function trustLines(page: Page): Line[] {
  const { texts, format, db, now } = page;
  // The gateway closes every window and grant when it starts, so none is in force while it is down.
  if (!gatewayIsUp(page.home)) return [];
  const activeTrust = db.from('trust').all`ORDER BY expiresAt`.filter((trust) => isTrustInForce(trust, now));
  return activeTrust.map((trust) => {
    const { workspace, channel, sender, label, bypass, expiresAt } = trust;
    const kind = kindOfTrust(trust) === 'grant' ? 'granted' : 'window';
    return [
      [workspace, label && html` <code>${label}</code>`],
      `${channel ? actorOf(channel, sender) : 'terminal'} · ${texts.expiresIn(format.duration(expiresAt - now))}`,
      drawBadge(page, bypass ? 'bypass' : kind),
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
          drawBadge(page, 'consented'),
        ],
      ),
    );
}

function describeRoomRole({ db, texts }: Page, config: Config, channel: string, chat: string) {
  const boundSlugs = db.texts`SELECT workspace FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat}`;
  const slugs = config.workspaces.map(({ slug }) => slug).filter((slug) => boundSlugs.includes(slug));
  return slugs.length ? texts.roles.room(slugs.join(', ')) : texts.roles.unboundRoom;
}

function drawAccessList(page: Page, config: Config) {
  const { texts, db } = page;
  return drawLines(
    [...accessByChannel(config)].flatMap(([channel, access]) => {
      const confirmedRoomIds = db.texts`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL`;
      const accessLine = (id: string, role: string): Line => [
        actorOf(channel, id),
        role,
        drawBadge(page, access.modes[id] ?? 'assisted'),
      ];
      return [
        ...access.allowFrom.map((id) =>
          accessLine(id, id === operatorIn(access) ? texts.roles.operator : texts.roles.sender),
        ),
        ...acceptedRoomsIn(access, confirmedRoomIds).map((id) =>
          accessLine(id, describeRoomRole(page, config, channel, id)),
        ),
      ];
    }),
  );
}

function drawScheduleList(page: Page) {
  const { texts, db } = page;
  const schedules = db.from('schedules', ['id', 'typed', 'workspace', 'dueAt']).all`ORDER BY dueAt`;
  if (!schedules.length) return drawEmptyState(texts.empty.schedules);
  return drawLines(
    schedules.map(({ id, typed, workspace, dueAt }) => [typed, `#${id} · ${workspace}`, drawTime(page, dueAt)]),
  );
}

export const policyPanel: Panel = (page) => {
  const { texts, format } = page;
  const config = page.reloadConfig();
  const { messagesPerMinute, runMinutes, cardMinutes } = config.limits;
  const consentReasons = consentReasonsFor(page, page.home, config.workspaces);
  const workspaces = config.workspaces.map(({ slug, path, agent, projectSettings }): Line => {
    const reason = consentReasons.get(slug);
    const reasonText = reason && drawSummary(presetTexts[page.config.language].consentReason(reason));
    return [
      html`${slug} <code>${agent}</code>`,
      [path, projectSettings && ` · ${texts.projectSettings}`, reasonText && [' · ', reasonText]],
      reason && drawBadge(page, 'mayNotAsk'),
    ];
  });
  const inForceLines = [...trustLines(page), ...consentLines(page)];
  const emptyNotice = drawEmptyState(
    consentReasons.size ? texts.noConsentYet([...consentReasons.keys()].join(', ')) : texts.empty.trust,
  );
  const limits = drawFacts([
    [texts.limits.messages, format.number(messagesPerMinute)],
    [texts.limits.run, format.duration(runMinutes * 60_000)],
    [texts.limits.card, format.duration(cardMinutes * 60_000)],
  ]);
  return {
    panel: 'policy',
    lead: drawProse(texts.leads.policy),
    body: html`<div class="halves">
      ${drawSection(texts.trustOpen, inForceLines.length ? drawLines(inForceLines) : emptyNotice, link(hrefTo(page, 'audit', { kind: 'trust' }), texts.history))}
      ${drawSection(texts.schedules, drawScheduleList(page), html`<small>${texts.nextDue}</small>`)}
      ${drawSection(texts.whoMay, drawAccessList(page, config))}
      ${drawSection(texts.whatAsks, drawLines(texts.risks.map(([risk, rule]) => [risk, drawProse(rule)])))}
      ${drawSection(texts.workspaces, drawLines(workspaces))}
      ${drawSection(texts.limits.title, limits)}
    </div>`,
  };
};
