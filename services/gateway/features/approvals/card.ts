// Builds the text and the buttons of a permission request's card.

import type { Language } from '../../../../shared/base/catalogue.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { code, fence, lines, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { scopeTexts } from '../../../../shared/schema/grant-texts.ts';
import type { Coverage } from '../../../../shared/schema/grants.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import { SHORT_CARD_CHARS } from '../../core/choices/draw.ts';
import type { Option } from '../../core/choices/kind.ts';
import type { GrantOffer } from './grants/offer.ts';
import { approvalTexts } from './texts.ts';

/** A card with more lines than this fills a phone's screen. */
const SHORT_CARD_LINES = 25;
const FENCE_LANGUAGES = { command: 'sh', diff: 'diff', host: '', other: '' };

export const isLongCard = (text: string) =>
  text.length > SHORT_CARD_CHARS || text.split('\n').length > SHORT_CARD_LINES;

/** A one-line name for the request: its command without the comment lines above it, or else its title. */
export const nameOfRequest = ({ form, title, body }: PermissionRequest, maxChars: number) =>
  shorten(form === 'command' ? body.text.replace(/^(?:#.*\n)+/, '') : title, maxChars);

export const describeCoverage = (covers: Coverage[], language: Language) =>
  covers.map(scopeTexts[language].describe).join(', ');

/** The warning sign is kept for real danger, so that people do not learn to overlook it. */
const riskIconFor = ({ risk, sandbox }: PermissionRequest) =>
  risk === 'dangerous' || sandbox === 'leaves' ? '⚠️' : 'ℹ️';

const withoutSpaces = (text: string) => text.replace(/\s+/g, '');

/** Whether the title says more than the rest of the card. Often it is just the command, put on one line and cut. */
const addsToBody = ({ title, body, agentReason }: PermissionRequest) =>
  title !== agentReason && !withoutSpaces(body.text).includes(withoutSpaces(title.replace(/…$/, '')));

interface GrantNotes {
  offer?: GrantOffer;
  isLocked: boolean;
  /** An entry of `allow.commands` that matches the command but cannot allow it. The card points this out. */
  uselessConfigCommand?: string;
}

function optionsFor({ form }: PermissionRequest, language: Language, offer?: GrantOffer): Option[] {
  const texts = approvalTexts[language];
  const grantLabels = { task: form === 'plan' ? texts.planTaskButton : texts.taskButton, lasting: texts.alwaysButton };
  return [
    { value: 'allow', label: form === 'plan' ? texts.approveButton : texts.allowButton, style: 'good' },
    { value: 'reject', label: texts.rejectButton, style: 'danger' },
    { value: 'note', label: texts.noteButton },
    ...(offer?.terms ?? []).map((term) => ({ value: term, label: grantLabels[term] })),
  ];
}

/** What stays on the card once it is decided. A short plan stays whole, since it is what the result is checked against. */
function summaryOf(request: PermissionRequest, language: Language) {
  const { form, body } = request;
  if (form !== 'plan') return md`${code(nameOfRequest(request, 200))}`;
  const [firstLine = ''] = body.text.trim().split('\n');
  // The plan is quoted, so that a code block which it leaves open cannot swallow the outcome under it.
  const keptText = (body.text.length > SHORT_CARD_CHARS ? shorten(firstLine, 200) : body.text.trim()).replace(
    /^/gm,
    '> ',
  );
  return lines(approvalTexts[language].headings.plan, keptText);
}

export function drawCard(request: PermissionRequest, language: Language, notes: GrantNotes) {
  const texts = approvalTexts[language];
  const { form, title, body, reason, agentReason } = request;
  const { offer, isLocked, uselessConfigCommand } = notes;
  const requestText =
    form === 'plan'
      ? body.text
      : paragraphs(
          addsToBody(request) && literal(title),
          agentReason && texts.agentReason(agentReason),
          reason && `${riskIconFor(request)} ${reason}`,
          fence(body.text, FENCE_LANGUAGES[form]),
        );
  const grantText = lines(
    form === 'host' && texts.hostHoldsForSession,
    offer && texts.grantCovers(offer.terms, describeCoverage(offer.covers, language)),
    uselessConfigCommand && texts.uselessConfigCommand(uselessConfigCommand),
    isLocked && texts.workspaceLocked,
  );
  // A chat app may cut off the end of a long card, so a long card explains its grant buttons before the request.
  const isLongRequest = requestText.length > SHORT_CARD_CHARS;
  return {
    text: paragraphs(
      `${CARD_MARK} **${texts.headings[form]}**`,
      ...(isLongRequest ? [grantText, requestText] : [requestText, grantText]),
    ),
    whole: body.whole,
    summary: summaryOf(request, language),
    options: optionsFor(request, language, offer),
  };
}
