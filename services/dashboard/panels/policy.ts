// The policy page shows who may do what. It combines the config with the groups and grants in the
// database.

import { html } from 'hono/html';
import { actorOf, channelNameOf } from '../../../shared/base/actor.ts';
import { acceptedRoomsIn, accessByChannel } from '../../../shared/config/access.ts';
import type { Account, Person } from '../../../shared/config/people.ts';
import type { Config } from '../../../shared/config/schema.ts';
import { presetTexts } from '../../../shared/presets/texts.ts';
import { scopeTexts } from '../../../shared/schema/grant-texts.ts';
import type { Grant } from '../../../shared/schema/grants.ts';
import { drawInlineMarkdown } from '../../../shared/web/markdown.ts';
import { consentReasonsFor } from '../store/consent.ts';
import { currentGrants } from '../store/grants.ts';
import { describeOwner } from '../store/people.ts';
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

function badgeOf({ scope, term, isSuspended }: Grant) {
  if (isSuspended) return 'suspended';
  if (scope === 'consent') return 'consented';
  return scope === 'bypass' ? 'bypass' : `${term}Grant`;
}

function grantListItem(page: Page, grant: Grant): ListItem {
  const { texts, format, db, now } = page;
  const { workspace, term, channel, sender = null, session, expiresAt } = grant;
  const title = session && db.from('sessions', ['title']).get`WHERE id = ${session}`?.title;
  return [
    [`${workspace}: `, drawInlineMarkdown(scopeTexts[page.config.language].describe(grant), page.config.language)],
    [
      channel ? describeOwner(page.people, channel, sender) : term === 'timed' && 'terminal',
      session && [' · ', link(hrefTo(page, 'runs', { session }), title || session)],
      expiresAt && ` · ${texts.expiresIn(format.duration(expiresAt - now))}`,
    ],
    drawBadge(page, badgeOf(grant)),
    grant.id,
  ];
}

function describeRoomRole({ db, texts }: Page, config: Config, channel: string, chat: string) {
  const boundSlugs = db.texts`SELECT workspace FROM roomWorkspaces WHERE channel = ${channel} AND chat = ${chat}`;
  const slugs = config.workspaces.map(({ slug }) => slug).filter((slug) => boundSlugs.includes(slug));
  return slugs.length ? texts.roles.room(slugs.join(', ')) : texts.roles.unboundRoom;
}

function personListItem(page: Page, { name, hasEntry, role, accounts, workspaces, confirmOn }: Person): ListItem {
  const { texts } = page;
  const access = accessByChannel(page.config);
  const describeAccount = ({ channel, id }: Account) =>
    access.get(channel)?.modes[id] === 'read-only'
      ? `${actorOf(channel, id)} (${texts.states['read-only']})`
      : actorOf(channel, id);
  const ids = accounts.map(describeAccount).join(', ');
  const remarks = [
    hasEntry && ids,
    workspaces ? texts.onlyIn(workspaces.join(', ')) : texts.inEveryWorkspace,
    confirmOn && texts.confirmsOn(channelNameOf(confirmOn)),
  ];
  return [
    hasEntry ? name : ids,
    remarks.filter(Boolean).join(' · '),
    html`<span class="badge">${texts.roles[role]}</span>`,
  ];
}

function drawAccessList(page: Page, config: Config) {
  const roomItems = [...accessByChannel(config)].flatMap(([channel, access]) => {
    const confirmedRoomIds = page.db.texts`SELECT id FROM chats WHERE channel = ${channel} AND pairedAt IS NOT NULL`;
    return acceptedRoomsIn(access, confirmedRoomIds).map(
      (id): ListItem => [
        actorOf(channel, id),
        describeRoomRole(page, config, channel, id),
        drawBadge(page, access.modes[id] ?? 'assisted'),
      ],
    );
  });
  return drawItemList([...page.people.all.map((person) => personListItem(page, person)), ...roomItems]);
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
  const { texts, format, config } = page;
  const { messagesPerMinute, runMinutes, cardMinutes } = config.limits;
  const consentReasons = consentReasonsFor(page, page.home, config.workspaces);
  const workspaceItems = config.workspaces.map(
    ({ slug, path, agent, projectSettings, secondApproval, escalateTo }): ListItem => {
      const consentReason = consentReasons.get(slug);
      const reasonText =
        consentReason &&
        drawInlineMarkdown(presetTexts[page.config.language].consentReason(consentReason), page.config.language);
      return [
        html`${slug} <code>${agent}</code>`,
        [
          path,
          projectSettings && ` · ${texts.projectSettings}`,
          secondApproval && ` · ${texts.secondApprovers(secondApproval.join(', '))}`,
          !!escalateTo?.length && ` · ${texts.escalatesTo(escalateTo.join(', '))}`,
          reasonText && [' · ', reasonText],
        ],
        consentReason && drawBadge(page, 'mayNotAsk'),
      ];
    },
  );
  const grantItems = currentGrants(page, page.home, config.workspaces, page.now).map((grant) =>
    grantListItem(page, grant),
  );
  const emptyStateHtml = drawEmptyState(
    consentReasons.size ? texts.noConsentYet([...consentReasons.keys()].join(', ')) : texts.empty.grants,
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
      ${drawSection(texts.grants, grantItems.length ? drawItemList(grantItems) : emptyStateHtml, link(hrefTo(page, 'audit', { kind: 'grantChange' }), texts.history))}
      ${drawSection(texts.schedules, drawScheduleList(page), html`<small>${texts.nextDue}</small>`)}
      ${drawSection(texts.whoMay, drawAccessList(page, config))}
      ${drawSection(texts.whatAsks, drawItemList(texts.risks.map(([risk, rule]) => [risk, drawTextWithCode(rule)])))}
      ${drawSection(texts.workspaces, drawItemList(workspaceItems))}
      ${drawSection(texts.limits.title, limitsHtml)}
    </div>`,
  };
};
