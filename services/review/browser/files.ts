// Moving among a change's files: the list, folding, and ticks.
import type { ChangeState } from '../common/api.ts';
import { type Actions, closest, find, findAll, texts } from './dom.ts';
import type { Draft } from './drafts.ts';
import { closeSheet, showSheet } from './sheets.ts';

const pathOf = (file: HTMLElement) => file.dataset.path ?? '';

export function startFiles(draft: Draft, onUnfold: () => void, signal: AbortSignal) {
  const files = findAll('.file');
  const items = findAll('#file-list [data-file]');
  const fileOf = (element: HTMLElement) => files[Number(closest('[data-file]', element)?.dataset.file)];
  let shownUndone = new Set<string>();

  /** Sets a class on a file and on its entry in the list. */
  function mark(file: HTMLElement, name: string, isOn: boolean) {
    for (const element of [file, items[Number(file.dataset.file)]]) element?.classList.toggle(name, isOn);
  }

  function setFolded(file: HTMLElement, isFolded: boolean) {
    const isScrolledPast = isFolded && file.getBoundingClientRect().top < 0;
    file.classList.toggle('folded', isFolded);
    find('[data-do="fold"]', file)?.setAttribute('aria-expanded', `${!isFolded}`);
    // The heading was stuck to the top of the screen. It stays there, with the next file under it.
    if (isScrolledPast) file.scrollIntoView();
    if (!isFolded) onUnfold();
  }

  function showTick(file: HTMLElement, isRead: boolean) {
    mark(file, 'is-read', isRead);
    const box = find<HTMLInputElement>('[data-do="tick"]', file);
    if (box) box.checked = isRead;
  }

  function showProgress() {
    const button = find('.bar .progress');
    const read = files.filter((file) => file.classList.contains('is-read')).length;
    if (!button) return;
    button.textContent = `${read}/${files.length}`;
    button.setAttribute('aria-label', texts.readCount(read, files.length));
    button.style.setProperty('--share', `${read / files.length}`);
  }

  function filterList() {
    const words = (find<HTMLInputElement>('#files-sheet input')?.value ?? '').toLowerCase().split(/\s+/);
    const entries = findAll('#files-sheet li');
    for (const [index, entry] of entries.entries())
      entry.hidden = !words.every((word) => files[index]?.dataset.path?.toLowerCase().includes(word));
    find('#files-sheet .none')?.toggleAttribute(
      'hidden',
      entries.some((entry) => !entry.hidden),
    );
  }

  function showList() {
    find('#files-sheet ol')?.replaceChildren(...items.flatMap((item) => item.parentElement?.cloneNode(true) ?? []));
    filterList();
    const current = files.findIndex((file) => file.getBoundingClientRect().bottom > innerHeight / 4);
    showSheet('files-sheet');
    const entry = find(`#files-sheet [data-file="${current}"]`);
    entry?.setAttribute('aria-current', 'true');
    entry?.scrollIntoView({ block: 'center' });
  }

  function showUndone({ undonePaths }: ChangeState) {
    const undone = new Set(undonePaths);
    for (const file of files) {
      const isUndone = undone.has(pathOf(file));
      if (isUndone === shownUndone.has(pathOf(file))) continue;
      mark(file, 'is-undone', isUndone);
      for (const name of [file, items[Number(file.dataset.file)]].flatMap(
        (each) => (each && find('.path b', each)) ?? [],
      ))
        name.dataset.undone = isUndone ? texts.undone : '';
      find('.undo-file', file)?.setAttribute('aria-label', texts[isUndone ? 'redoFile' : 'undoFile'](pathOf(file)));
    }
    shownUndone = undone;
  }

  const read = new Set(draft.read);
  for (const file of files.filter((each) => read.has(pathOf(each)))) {
    showTick(file, true);
    file.classList.add('folded');
    find('[data-do="fold"]', file)?.setAttribute('aria-expanded', 'false');
  }
  showProgress();
  find('#files-sheet input')?.addEventListener('input', filterList, { signal });

  const actions: Actions = {
    files: showList,
    jump(item) {
      const file = fileOf(item);
      if (!file) return;
      closeSheet();
      setFolded(file, false);
      file.scrollIntoView();
      find('[data-do="fold"]', file)?.focus({ preventScroll: true });
    },
    fold(button) {
      const file = fileOf(button);
      if (file) setFolded(file, !file.classList.contains('folded'));
    },
    tick(box) {
      const file = fileOf(box);
      if (!file || !(box instanceof HTMLInputElement)) return;
      showTick(file, box.checked);
      setFolded(file, box.checked);
      draft.read = files.filter((each) => each.classList.contains('is-read')).map(pathOf);
      draft.save();
      showProgress();
    },
    zoom: (button) => button.setAttribute('aria-pressed', `${button.getAttribute('aria-pressed') !== 'true'}`),
  };
  return { actions, showUndone };
}
