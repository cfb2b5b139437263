// An agent's questions, one card at a time. Where several options may be picked, each tap redraws the card.

import { lines, literal, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { approvalTexts } from '../../../shared/texts/approvals.ts';
import type { FactOf } from '../../../shared/wire/frames.ts';
import type { Answer, Question } from '../../../shared/wire/runner.ts';
import { type Choice, type ChoiceKind, MOST_OPTIONS, type Option } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { orderRunner } from '../outbox/outbox.ts';
import { findLiveRun, type Run } from '../runs/runs.ts';
import { ask, park, tooManyUndecided } from './waiting.ts';

interface Interview {
  id: string;
  questions: Question[];
  answers: Answer[];
  /** Indexes of the options picked so far for the present question. */
  picked: number[];
}

function askNext(gw: Gateway, run: Run, interview: Interview, replaces?: Choice) {
  const texts = approvalTexts[gw.language];
  const { id, questions, answers, picked } = interview;
  const question = questions[answers.length];
  if (!question) return orderRunner(gw, { type: 'answer', id, answers });

  const mark = (index: number) => (question.multiple ? (picked.includes(index) ? '☑ ' : '☐ ') : '');
  const options: Option[] = question.options
    .slice(0, MOST_OPTIONS - 2)
    .map(({ label }, index) => ({ value: String(index), label: mark(index) + label }));
  if (question.multiple) options.push({ value: 'done', label: texts.doneButton, style: 'good' });
  options.push({ value: 'skip', label: texts.skipButton, style: 'danger' });

  const count = questions.length > 1 ? ` (${answers.length + 1}/${questions.length})` : '';
  const described = question.options.some((option) => option.description) || question.options.length > MOST_OPTIONS - 2;
  const [opening = '', ...more] = question.text.trim().split('\n');
  const text = paragraphs(
    lines(md`❓ **${opening}**` + count, ...more.map(literal)),
    described &&
      lines(
        ...question.options.map(({ label, description }) =>
          description ? md`- ${label}: ${description}` : md`- ${label}`,
        ),
      ),
    texts.howToReply(question.options.length > 0, question.multiple),
  );
  const summary = `❓ ${literal(shorten(question.text, 200))}`;
  ask(gw, run, questionChoice, {
    text,
    summary,
    options,
    payload: interview,
    request: id,
    replaces,
  });
}

export const questionChoice: ChoiceKind<Interview> = {
  name: 'question',
  takesText: true,
  expire: park,
  decide(gw, choice, { by, value, typed }) {
    const texts = approvalTexts[gw.language];
    const interview = choice.payload;
    const question = interview.questions[interview.answers.length];
    const run = findLiveRun(gw, choice.run);
    if (!run || !question) return texts.runEnded;

    const tapped = Number(value);
    let picked = value === 'skip' ? [] : interview.picked;
    if (Number.isInteger(tapped)) {
      picked = picked.includes(tapped) ? picked.filter((index) => index !== tapped) : [...picked, tapped];
      if (question.multiple) return void askNext(gw, run, { ...interview, picked }, choice);
    }
    const chosen = question.options.filter((_, index) => picked.includes(index));
    const answer = { picked: chosen.map((option) => option.value), typed };
    askNext(gw, run, { ...interview, picked: [], answers: [...interview.answers, answer] });
    return texts.answered(by.name, [...chosen.map((option) => option.label), ...(typed ? [shorten(typed, 200)] : [])]);
  },
};

export function receiveQuestions(gw: Gateway, { run: runId, id, questions }: FactOf<'questions'>) {
  const run = findLiveRun(gw, runId);
  if (!run || tooManyUndecided(gw, run)) return orderRunner(gw, { type: 'answer', id });
  askNext(gw, run, { id, questions, answers: [], picked: [] });
}
