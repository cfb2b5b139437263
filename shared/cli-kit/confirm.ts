import { cliTexts } from './texts.ts';
import { type Context, Refusal } from './verb.ts';

/** Asks for confirmation, and throws a Refusal unless the user agrees. The default answer is no. */
export async function confirm({ language }: Context, question: string) {
  const texts = cliTexts[language];
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new Refusal(texts.needsYes);
  const { Cancelled, openDialog } = await import('./dialog.ts');
  const didAgree = await openDialog(true, language)
    .confirm(question, { initial: false })
    .catch((error) => (error instanceof Cancelled ? false : Promise.reject(error)));
  if (!didAgree) throw new Refusal(texts.unchanged);
}
