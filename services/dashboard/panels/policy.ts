// The policy page shows who may do what. It combines the current config file with the groups, trust windows, grants and
// consents in the database.

import { html } from 'hono/html';
import { acceptedRoomsIn, operatorIn } from '../../../shared/config/access.ts';
import { accessByChannel, type Config } from '../../../shared/config/schema.ts';
import { presetTexts } from '../../../shared/presets/texts.ts';
import { actorOf } from '../../../shared/schema/actor.ts';
import { areConsentsInForce, isTrustInForce, kindOfTrust } from '../../../shared/schema/trust.ts';
import { consentReasonsFor } from '../store/consent.ts';
import { isGatewayUp } from '../store/services.ts';
import { drawInlineMarkdown } from '../view/card.ts';
import { hrefTo, type Page, type Panel } from '../view/page.ts';
import {
  drawBadge,
  drawDefinitionList,
  drawEmptyState,
  drawItemList,
  drawSection,
  drawTextWithCode,
  drawTime,
  type ListItem,
  link,
} from '../view/parts.ts';

function trustListItems(page: Page): ListItem[] {
  const { texts, format, db, now } = page;
  // Trust windows and grants end when the gateway restarts, so show none while the gateway is down.
  if (!isGatewayUp(page.home)) return [];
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

function consentListItems(page: Page): ListItem[] {
  const { db } = page;
  const sessions = db.from('sessions').all`WHERE id IN (SELECT session FROM consents) ORDER BY usedAt DESC`;
  return sessions
    .filter(areConsentsInForce)
    .flatMap(({ id, workspace, channel, title }) =>
      db.from('consents').all`WHERE session = ${id}`.map(
        ({ agent, sender }): ListItem => [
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
  return drawItemList(
    [...accessByChannel(config)].flatMap(([channel, access]) => {
      const confirmedRoomIds = db.texts`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL`;
      const accessListItem = (id: string, role: string): ListItem => [
        actorOf(channel, id),
        role,
        drawBadge(page, access.modes[id] ?? 'assisted'),
      ];
      return [
        ...access.allowFrom.map((id) =>
          accessListItem(id, id === operatorIn(access) ? texts.roles.operator : texts.roles.sender),
        ),
        ...acceptedRoomsIn(access, confirmedRoomIds).map((id) =>
          accessListItem(id, describeRoomRole(page, config, channel, id)),
        ),
      ];
    }),
  );
}

function drawScheduleList(page: Page) {
  const { texts, db } = page;
  const schedules = db.from('schedules', ['id', 'typed', 'workspace', 'dueAt']).all`ORDER BY dueAt`;
  if (!schedules.length) return drawEmptyState(texts.empty.schedules);
  return drawItemList(
    schedules.map(({ id, typed, workspace, dueAt }) => [typed, `#${id} · ${workspace}`, drawTime(page, dueAt)]),
  );
}

export const policyPanel: Panel = (page) => {
  const { texts, format } = page;
  const config = page.reloadConfig();
  const { messagesPerMinute, runMinutes, cardMinutes } = config.limits;
  const consentReasons = consentReasonsFor(page, page.home, config.workspaces);
  const workspaceItems = config.workspaces.map(({ slug, path, agent, projectSettings }): ListItem => {
    const consentReason = consentReasons.get(slug);
    const reasonText =
      consentReason && drawInlineMarkdown(presetTexts[page.config.language].consentReason(consentReason));
    return [
      html`${slug} <code>${agent}</code>`,
      [path, projectSettings && ` · ${texts.projectSettings}`, reasonText && [' · ', reasonText]],
      consentReason && drawBadge(page, 'mayNotAsk'),
    ];
  });
  const trustAndConsentItems = [...trustListItems(page), ...consentListItems(page)];
  const emptyStateHtml = drawEmptyState(
    consentReasons.size ? texts.noConsentYet([...consentReasons.keys()].join(', ')) : texts.empty.trust,
  );
  const limitsHtml = drawDefinitionList([
    [texts.limits.messages, format.number(messagesPerMinute)],
    [texts.limits.run, format.duration(runMinutes * 60_000)],
    [texts.limits.card, format.duration(cardMinutes * 60_000)],
  ]);
  return {
    panel: 'policy',
    lead: drawTextWithCode(texts.leads.policy),
    body: html`<div class="halves">
      ${drawSection(texts.trustOpen, trustAndConsentItems.length ? drawItemList(trustAndConsentItems) : emptyStateHtml, link(hrefTo(page, 'audit', { kind: 'trust' }), texts.history))}
      ${drawSection(texts.schedules, drawScheduleList(page), html`<small>${texts.nextDue}</small>`)}
      ${drawSection(texts.whoMay, drawAccessList(page, config))}
      ${drawSection(texts.whatAsks, drawItemList(texts.risks.map(([risk, rule]) => [risk, drawTextWithCode(rule)])))}
      ${drawSection(texts.workspaces, drawItemList(workspaceItems))}
      ${drawSection(texts.limits.title, limitsHtml)}
    </div>`,
  };
};
