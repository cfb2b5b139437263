// What the chat is told about planted files, as markdown.
import { catalogue, type Language } from '../../../shared/base/catalogue.ts';
import { code, lines, md, shorten } from '../../../shared/markdown/write.ts';
import type { Scrubber } from '../../../shared/scrub/scrubber.ts';
import { nameList } from '../base/name-list.ts';
import { makeVisible } from '../base/visible.ts';
import type { PlantedFile } from './planted.ts';
import { SET_ASIDE_SUFFIX } from './survey.ts';

const MAX_NAME_CHARS = 80;

const plantedTexts = catalogue(
  {
    setAside: (names: string[]) =>
      md`Files that git, an agent or another tool would obey appeared with no card: ${nameList(names)}. Caraka added ${code(SET_ASIDE_SUFFIX)} to each name. To use one, rename it back.`,
    stillInPlace: (names: string[]) =>
      md`Files that git, an agent or another tool would obey appeared with no card, and could not be set aside: ${nameList(names)}. Check them before you run anything there.`,
  },
  {
    setAside: (names) =>
      md`Berkas yang akan dipatuhi git, agen, atau alat lain muncul tanpa kartu: ${nameList(names)}. Caraka menambahkan ${code(SET_ASIDE_SUFFIX)} pada tiap namanya. Untuk memakainya, kembalikan namanya.`,
    stillInPlace: (names) =>
      md`Berkas yang akan dipatuhi git, agen, atau alat lain muncul tanpa kartu, dan tidak bisa disisihkan: ${nameList(names)}. Periksa dulu sebelum menjalankan apa pun di sana.`,
  },
);

/** Empty if there are no files. */
export function describePlanted(files: PlantedFile[], language: Language, scrubber: Scrubber) {
  const texts = plantedTexts[language];
  const namesOf = (isSetAside: boolean) => [
    ...new Set(
      files
        .filter((file) => file.isSetAside === isSetAside)
        .map(({ name }) => makeVisible(shorten(scrubber.scrub(name), MAX_NAME_CHARS))),
    ),
  ];
  const [setAside, stillInPlace] = [namesOf(true), namesOf(false)];
  return lines(
    setAside.length > 0 && texts.setAside(setAside),
    stillInPlace.length > 0 && texts.stillInPlace(stillInPlace),
  );
}
