// Builds the text and the buttons of a permission request's card.

import type { Language } from '../../../../shared/base/catalogue.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { code, fence, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { PermissionRequest } from '../../../../shared/wire/permission.ts';
import type { Option } from '../../core/choices/kind.ts';
import { approvalTexts } from './texts.ts';

const FENCE_LANGUAGES = { command: 'sh', diff: 'diff', host: '', other: '' };

/** A one-line name for the request: its command, or else its title. */
export const nameOfRequest = ({ form, title, body }: PermissionRequest, maxChars: number) =>
  shorten(form === 'command' ? body.text : title, maxChars);

export function drawCard(request: PermissionRequest, language: Language, { grantable }: { grantable: boolean }) {
  const texts = approvalTexts[language];
  const { form, title, body, reason } = request;
  const options: Option[] = [
    { value: 'allow', label: form === 'plan' ? texts.approveButton : texts.allowButton, style: 'good' },
    { value: 'reject', label: texts.rejectButton, style: 'danger' },
    { value: 'note', label: texts.noteButton },
  ];
  if (grantable)
    options.push({
      value: 'grant',
      label: request.scopes?.[0]?.kind === 'edits' ? texts.grantEditsButton : texts.grantButton,
    });
  const bodyParagraphs =
    form === 'plan'
      ? [body.text]
      : [
          !body.text.includes(title) && literal(title),
          reason && `⚠️ ${reason}`,
          fence(body.text, FENCE_LANGUAGES[form]),
        ];
  return {
    text: paragraphs(`${CARD_MARK} **${texts.headings[form]}**`, ...bodyParagraphs),
    whole: body.whole,
    summary: md`${code(nameOfRequest(request, 200))}`,
    options,
  };
}
