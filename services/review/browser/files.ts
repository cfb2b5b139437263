// Moving among a change's files: their list, folding, and ticks. The list is made from the files' own headings.
import type { ChangeState } from '../common/api.ts';
import { type Actions, closest, find, findAll, texts } from './dom.ts';
import type { Draft } from './drafts.ts';
import { closeSheet, showSheet } from './sheets.ts';

/** A longer list is cut to `CUT_LIST_FILES` above the diffs, so that the first of them is not far down. */
const [MAX_UNCUT_FILES, CUT_LIST_FILES] = [12, 8];
/** From this width, files.css has the list beside the diffs. */
const wideScreen = matchMedia('(min-width: 64rem)');

const pathOf = (file: HTMLElement) => file.dataset.path ?? '';
const isRead = (file: HTMLElement) => file.classList.contains('is-read');

function createEntry(file: HTMLElement) {
  const [entry, button] = [document.createElement('li'), document.createElement('button')];
  Object.assign(button.dataset, { do: 'jump', file: file.dataset.file });
  button.classList.toggle('is-read', isRead(file));
  button.append(...findAll('.path, .counts', find('header', file) ?? file).map((part) => part.cloneNode(true)));
  entry.append(button);
  return entry;
}

function setFolded(file: HTMLElement, isFolded: boolean) {
  file.classList.toggle('folded', isFolded);
  find('[data-do="fold"]', file)?.setAttribute('aria-expanded', `${!isFolded}`);
}

export function startFiles(draft: Draft, onUnfold: () => void, signal: AbortSignal) {
  const files = findAll('.file');
  const fileOf = (element: HTMLElement) => files[Number(closest('[data-file]', element)?.dataset.file)];
  const filter = find<HTMLInputElement>('#files-sheet input');

  function showSummary() {
    const isCut = files.length > MAX_UNCUT_FILES && !wideScreen.matches;
    find('#file-list ol')?.replaceChildren(...(isCut ? files.slice(0, CUT_LIST_FILES) : files).map(createEntry));
    find('.show-all')?.toggleAttribute('hidden', !isCut);
    const read = files.filter(isRead).length;
    const button = find('.bar .progress');
    button?.replaceChildren(`${read}/${files.length}`);
    button?.setAttribute('aria-label', texts.readCount(read, files.length));
    button?.style.setProperty('--share', `${read / files.length}`);
  }

  function fillSheet() {
    const words = (filter?.value ?? '').toLowerCase().split(/\s+/);
    const matches = files.filter((file) => words.every((word) => pathOf(file).toLowerCase().includes(word)));
    find('#files-sheet ol')?.replaceChildren(...matches.map(createEntry));
    find('#files-sheet .none')?.toggleAttribute('hidden', matches.length > 0);
  }

  function showList() {
    const current = files.findIndex((file) => file.getBoundingClientRect().bottom > innerHeight / 4);
    fillSheet();
    showSheet('files-sheet');
    const entry = find(`#files-sheet [data-file="${current}"]`);
    entry?.setAttribute('aria-current', 'true');
    entry?.scrollIntoView({ block: 'center' });
  }

  function fold(file: HTMLElement, isFolded: boolean) {
    const isScrolledPast = file.getBoundingClientRect().top < 0;
    setFolded(file, isFolded);
    // The heading was stuck to the top of the screen. It stays there, with the next file under it.
    if (isFolded && isScrolledPast) file.scrollIntoView();
    if (!isFolded) onUnfold();
  }

  function showUndone({ undonePaths }: ChangeState) {
    const undone = new Set(undonePaths);
    const changed = files.filter((file) => undone.has(pathOf(file)) !== file.classList.contains('is-undone'));
    for (const file of changed) {
      const isUndone = file.classList.toggle('is-undone');
      find('.path b', file)?.setAttribute('data-undone', isUndone ? texts.undone : '');
      find('.undo-file', file)?.setAttribute('aria-label', texts[isUndone ? 'redoFile' : 'undoFile'](pathOf(file)));
    }
    if (changed.length) showSummary();
  }

  const readPaths = new Set(draft.read);
  for (const file of files.filter((each) => readPaths.has(pathOf(each)))) {
    file.classList.add('is-read');
    find('[data-do="tick"]', file)?.setAttribute('checked', '');
    setFolded(file, true);
  }
  showSummary();
  wideScreen.addEventListener('change', showSummary, { signal });
  filter?.addEventListener('input', fillSheet, { signal });

  const actions: Actions = {
    files: showList,
    jump(entry) {
      const file = fileOf(entry);
      if (!file) return;
      closeSheet();
      fold(file, false);
      file.scrollIntoView();
      find('[data-do="fold"]', file)?.focus({ preventScroll: true });
    },
    fold(button) {
      const file = fileOf(button);
      if (file) fold(file, !file.classList.contains('folded'));
    },
    tick(box) {
      const file = fileOf(box);
      if (!file) return;
      fold(file, file.classList.toggle('is-read', box.matches(':checked')));
      draft.read = files.filter(isRead).map(pathOf);
      draft.save();
      showSummary();
    },
    zoom: (button) => button.setAttribute('aria-pressed', `${button.getAttribute('aria-pressed') !== 'true'}`),
  };
  return { actions, showUndone };
}
