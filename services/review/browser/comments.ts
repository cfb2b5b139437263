// Comments on lines, and the sheet that sends them. Every keystroke is saved to the draft.
import { html } from 'hono/html';
import type { ChangeState, Comment, SignIn } from '../common/api.ts';
import { keepInPlace } from './anchor.ts';
import { CallFailed, call } from './api.ts';
import { type Actions, closest, find, findAll, texts, toNodes } from './dom.ts';
import type { Draft } from './drafts.ts';
import { closeSheet, showSheet, toast } from './sheets.ts';

interface Options {
  change: string;
  draft: Draft;
  limits: SignIn['limits'];
  signal: AbortSignal;
}

/** Makes a text area as tall as its text, where the styles cannot. */
function fitHeight(field: HTMLTextAreaElement) {
  if (CSS.supports('field-sizing', 'content') || !field.scrollHeight) return;
  field.style.height = '0';
  field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
}

export function startComments({ change, draft, limits, signal }: Options) {
  const commentOfBox = new WeakMap<Element, Comment>();
  let kind: ChangeState['comments'];

  /** In the sheet a comment also shows its file and its line's text. */
  function createBox(comment: Comment, isInSheet = false) {
    const line = texts.line(comment.line, comment.side);
    const label = isInSheet ? `${comment.path} · ${line}` : line;
    const box = toNodes(
      html`<div class="line-comment"><header><span>${label}</span><button class="delete" data-do="deleteComment" aria-label="${texts.delete}: ${label}"></button></header>${isInSheet && comment.quote.trim() && html`<code>${comment.quote.trim()}</code>`}<textarea rows="1" maxlength="${limits.commentChars}" placeholder="${texts.commentHint}" aria-label="${texts.commentOn(label)}">\n${comment.text}</textarea>${!isInSheet && html`<footer><button class="action good" data-do="finishComment">${texts.done}</button></footer>`}</div>`,
    ).firstElementChild as HTMLElement;
    commentOfBox.set(box, comment);
    return box;
  }

  const boxesOf = (comment: Comment) => findAll('.line-comment').filter((box) => commentOfBox.get(box) === comment);

  function showCount() {
    const count = draft.written().length;
    const button = find('.bar .to-comments');
    if (button) {
      button.textContent = count ? texts.sendCount(count) : texts.comment;
      button.dataset.count = count ? `${count}` : '';
      button.classList.toggle('good', draft.hasWords());
      button.hidden = !kind && !draft.hasWords();
    }
    find('[data-do="send"]')?.toggleAttribute('disabled', !kind || !draft.hasWords());
  }

  function saveWords() {
    draft.saveAsNew();
    showCount();
  }

  function remove(comment: Comment) {
    draft.comments = draft.comments.filter((each) => each !== comment);
    for (const box of boxesOf(comment)) box.remove();
  }

  /** Closes the comment that is being written. One without text is dropped. */
  function finishEditing(except?: HTMLElement | null) {
    for (const box of findAll('#files .is-editing').filter((each) => each !== except)) {
      const comment = commentOfBox.get(box);
      box.classList.remove('is-editing');
      if (comment && !comment.text.trim()) remove(comment);
    }
  }

  /** Puts each comment under its line, if that line is among these rows. */
  function place(within: HTMLElement) {
    const ownFile = closest('.file', within);
    for (const file of !draft.comments.length ? [] : ownFile ? [ownFile] : findAll('.file', within))
      for (const comment of draft.comments.filter(({ path }) => path === file.dataset.path)) {
        const row = find(`.row[data-side="${comment.side}"][data-line="${comment.line}"]`, ownFile ? within : file);
        if (!row || row.nextElementSibling?.matches('.line-comment')) continue;
        const box = createBox(comment);
        row.after(box);
        findAll<HTMLTextAreaElement>('textarea', box).forEach(fitHeight);
      }
  }

  function commentOnRow(row: HTMLElement) {
    const path = closest('.file', row)?.dataset.path;
    if (!kind || !path) return;
    let box = row.nextElementSibling?.matches('.line-comment') ? (row.nextElementSibling as HTMLElement) : undefined;
    // A second tap on a line takes back the first, so a tap by mistake costs little.
    const wasEditing = box?.classList.contains('is-editing');
    keepInPlace(row, finishEditing);
    if (wasEditing) return;
    if (!box) {
      if (draft.comments.length >= limits.comments) return toast(texts.tooManyComments(limits.comments));
      const quote = (find('code', row)?.textContent ?? '').slice(0, limits.quoteChars).toWellFormed();
      const side = row.dataset.side === 'old' ? 'old' : 'new';
      const comment: Comment = { path, side, line: Number(row.dataset.line), quote, text: '' };
      draft.comments.push(comment);
      box = createBox(comment);
      row.after(box);
    }
    find('textarea', box)?.focus();
    box.scrollIntoView({ block: 'nearest' });
  }

  function finishComment(element: HTMLElement) {
    const row = closest('.line-comment', element)?.previousElementSibling;
    finishEditing();
    if (row) find('.number', row)?.focus({ preventScroll: true });
  }

  /** In the order of the files and their lines. */
  function sorted() {
    const order = findAll('.file').map((file) => file.dataset.path);
    return draft.written().sort((a, b) => order.indexOf(a.path) - order.indexOf(b.path) || a.line - b.line);
  }

  function showReview() {
    finishEditing();
    const boxes = sorted().map((comment) => createBox(comment, true));
    const none = !boxes.length && find('#files') && html`<p class="none">${texts.tapToComment}</p>`;
    const form = html`${none}<label class="field">${boxes.length ? texts.summary : texts.message}<textarea id="summary" rows="2" maxlength="${limits.commentChars}">\n${draft.summary}</textarea></label><div class="send"><button class="action ${kind === 'note' ? 'danger' : 'good'}" data-do="send">${texts.send[kind ?? 'task']}</button><small>${kind ? texts.sendHint[kind] : texts.cannotSend}</small></div>`;
    find('#review')?.replaceChildren(...boxes, toNodes(form));
    showCount();
    showSheet('comments-sheet');
    findAll<HTMLTextAreaElement>('#review textarea').forEach(fitHeight);
  }

  async function send() {
    const [comments, sentAs] = [sorted(), kind ?? 'task'];
    const form = find('#review');
    // Words typed while these are on their way would be cleared with them.
    for (const field of findAll<HTMLTextAreaElement>('textarea', form ?? undefined)) field.readOnly = true;
    try {
      await call('comment', { change, id: draft.id, comments, summary: draft.summary.trim() || undefined });
    } catch (error) {
      // The same id would get the same refusal, even once its cause has passed.
      if (error instanceof CallFailed && error.failure === 'refused') draft.saveAsNew();
      throw error;
    } finally {
      for (const field of findAll<HTMLTextAreaElement>('textarea', form ?? undefined)) field.readOnly = false;
    }
    comments.forEach(remove);
    draft.summary = '';
    saveWords();
    closeSheet();
    toast(texts.sent[sentAs]);
  }

  function onInput({ target }: Event) {
    if (!(target instanceof HTMLTextAreaElement)) return;
    fitHeight(target);
    const comment = commentOfBox.get(closest('.line-comment', target) ?? target);
    if (comment) {
      comment.text = target.value;
      for (const twin of boxesOf(comment).flatMap((box) => findAll<HTMLTextAreaElement>('textarea', box)))
        if (twin !== target) twin.value = target.value;
    } else if (target.id === 'summary') draft.summary = target.value;
    else return;
    saveWords();
  }

  function onFocus({ target }: Event) {
    const box = target instanceof HTMLTextAreaElement && closest('#files .line-comment', target);
    find('.change')?.classList.toggle('is-typing', Boolean(box));
    if (!box) return;
    keepInPlace(box, () => finishEditing(box));
    box.classList.add('is-editing');
  }

  function onKey(event: KeyboardEvent) {
    const box = closest('#files .line-comment', event.target);
    const isFinish = event.key === 'Escape' || (event.key === 'Enter' && (event.ctrlKey || event.metaKey));
    if (!box || !isFinish || event.isComposing) return;
    event.preventDefault();
    finishComment(box);
  }

  function onClick({ target }: Event) {
    const row = closest('#files .row', target);
    // A tap that ends a selection is someone copying code.
    if (row && !closest('summary', target) && (closest('.number', target) || !`${getSelection()}`)) commentOnRow(row);
  }

  document.addEventListener('input', onInput, { signal });
  document.addEventListener('focusin', onFocus, { signal });
  document.addEventListener('focusout', () => find('.change')?.classList.remove('is-typing'), { signal });
  document.addEventListener('keydown', onKey, { signal });
  document.addEventListener('click', onClick, { signal });

  const actions: Actions = {
    comments: showReview,
    send,
    finishComment,
    deleteComment(button) {
      const box = closest('.line-comment', button);
      const comment = box && commentOfBox.get(box);
      if (!comment) return;
      if (closest('dialog', box)) find('#comments-sheet h2')?.focus({ preventScroll: true });
      else finishComment(box);
      remove(comment);
      saveWords();
    },
  };

  function showState(state: ChangeState) {
    kind = state.comments;
    showCount();
  }
  return { actions, place, showState };
}
