// How a permission request looks in the chat.

import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { code, fence, literal, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { approvalTexts } from '../../../shared/texts/approvals.ts';
import type { Language } from '../../../shared/texts/catalogue.ts';
import type { Request } from '../../../shared/wire/runner.ts';
import type { Option } from '../choices/choices.ts';

const FENCE_LANGUAGES = { command: 'sh', diff: 'diff', other: '' };

/** One line by which a person would know the request again. */
export const nameOf = ({ form, title, body }: Request, most: number) =>
  shorten(form === 'command' ? body.text : title, most);

export function drawCard(request: Request, language: Language, { grantable }: { grantable: boolean }) {
  const texts = approvalTexts[language];
  const { form, title, body, reason } = request;
  const options: Option[] = [
    { value: 'allow', label: form === 'plan' ? texts.approveButton : texts.allowButton, style: 'good' },
    { value: 'reject', label: texts.rejectButton, style: 'danger' },
    { value: 'note', label: texts.noteButton },
  ];
  if (grantable)
    options.push({ value: 'grant', label: request.scope === 'edits' ? texts.grantEditsButton : texts.grantButton });
  return {
    text: paragraphs(
      `${CARD_MARK} **${texts.headings[form]}**`,
      form !== 'plan' && !body.text.includes(title) && literal(title),
      form !== 'plan' && reason && `⚠️ ${reason}`,
      form === 'plan' ? body.text : fence(body.text, FENCE_LANGUAGES[form]),
    ),
    whole: body.whole,
    summary: md`${code(nameOf(request, 200))}`,
    options,
  };
}
