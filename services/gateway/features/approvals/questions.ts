// Shows an agent's questions to the user, one card at a time. On a multi-select question, each tap redraws the card.

import * as z from 'zod/v4';
import { lines, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { SELECTED_OPTION_MARK } from '../../../../shared/schema/cards.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { Answer, Question } from '../../../../shared/wire/runner.ts';
import type { ChoiceKind, Option } from '../../core/choices/kind.ts';
import type { Card } from '../../core/choices/offer.ts';
import { MAX_OPTIONS } from '../../core/choices/offer.ts';
import { findLiveRun } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOfRunner } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { queueRequest } from './store.ts';
import { approvalTexts } from './texts.ts';
import { askSender, mustQueueRequest, pauseOnExpiry } from './waiting.ts';

/** The most answer buttons on a card. Two places are reserved for Done and Skip. */
const MAX_ANSWER_BUTTONS = MAX_OPTIONS - 2;

const QuestionProgress = z.object({
  id: z.string(),
  questions: z.array(Question),
  answers: z.array(Answer),
  /** Indexes of the options picked so far for the present question. */
  picked: z.array(z.number()),
});
type QuestionProgress = z.infer<typeof QuestionProgress>;

function buttonsFor(gw: Gateway, question: Question, pickedIndexes: number[]) {
  const texts = approvalTexts[gw.language];
  const checkboxForOption = (index: number) => (pickedIndexes.includes(index) ? `${SELECTED_OPTION_MARK} ` : '☐ ');
  const options: Option[] = question.options.slice(0, MAX_ANSWER_BUTTONS).map(({ label }, index) => ({
    value: String(index),
    label: (question.multiple ? checkboxForOption(index) : '') + label,
  }));
  if (question.multiple) options.push({ value: 'done', label: texts.doneButton, style: 'good' });
  options.push({ value: 'skip', label: texts.skipButton, style: 'danger' });
  return options;
}

/** Shows the agent's next question on a card. Once every question is answered, sends the answers to the agent. */
function askNextQuestion(gw: Gateway, run: Run, progress: QuestionProgress, replaces?: Card): undefined {
  const { id, questions, answers, picked: pickedIndexes } = progress;
  const question = questions[answers.length];
  if (!question) {
    orderRunner(gw, { type: 'answer', id, answers }, { machine: run.machine, run: run.id });
    return;
  }
  const { options, multiple: isMultiSelect } = question;
  const positionLabel = questions.length > 1 ? ` (${answers.length + 1}/${questions.length})` : '';
  const doButtonsSuffice = options.length <= MAX_ANSWER_BUTTONS && !options.some((option) => option.description);
  const [firstLine = '', ...otherLines] = question.text.trim().split('\n');
  const text = paragraphs(
    lines(md`❓ **${firstLine}**` + positionLabel, ...otherLines.map(literal)),
    !doButtonsSuffice &&
      lines(
        ...options.map(({ label, description }) => (description ? md`- ${label}: ${description}` : md`- ${label}`)),
      ),
    approvalTexts[gw.language].howToReply(options.length > 0, isMultiSelect),
  );
  askSender(gw, run, questionChoice, {
    text,
    summary: `❓ ${literal(shorten(question.text, 200))}`,
    options: buttonsFor(gw, question, pickedIndexes),
    payload: progress,
    request: id,
    replaces,
  });
}

export const questionChoice: ChoiceKind<QuestionProgress> = {
  name: 'question',
  payload: sealedAs(QuestionProgress),
  takesText: true,
  expire: pauseOnExpiry,
  decide(gw, choice, { by, value, typed }) {
    const progress = choice.payload;
    const question = progress.questions[progress.answers.length];
    const run = findLiveRun(gw, choice.run);
    if (!run || !question) return runTexts[gw.language].runEnded;

    const tappedIndex = Number(value);
    let pickedIndexes = value === 'skip' ? [] : progress.picked;
    if (Number.isInteger(tappedIndex)) {
      pickedIndexes = pickedIndexes.includes(tappedIndex)
        ? pickedIndexes.filter((index) => index !== tappedIndex)
        : [...pickedIndexes, tappedIndex];
      if (question.multiple) return askNextQuestion(gw, run, { ...progress, picked: pickedIndexes }, choice);
    }
    const chosenOptions = question.options.filter((_, index) => pickedIndexes.includes(index));
    const answer = { picked: chosenOptions.map((option) => option.value), typed };
    askNextQuestion(gw, run, { ...progress, picked: [], answers: [...progress.answers, answer] });
    const answerLabels = [...chosenOptions.map((option) => option.label), ...(typed ? [shorten(typed, 200)] : [])];
    return approvalTexts[gw.language].answered(by.name, answerLabels);
  },
};

export function askQuestions(gw: Gateway, run: Run, id: string, questions: Question[]) {
  askNextQuestion(gw, run, { id, questions, answers: [], picked: [] });
}

export function receiveQuestions(gw: Gateway, { run: runId, id, questions }: RequestOf<'questions'>, peer: string) {
  const run = findLiveRun(gw, runId);
  if (!run) orderRunner(gw, { type: 'answer', id }, { machine: machineOfRunner(peer) });
  else if (mustQueueRequest(gw, run)) queueRequest(gw, run.id, id, { questions });
  else askQuestions(gw, run, id, questions);
}
