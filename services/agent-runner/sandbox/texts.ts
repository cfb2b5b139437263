// Markdown messages about planted files: hooks or tool settings that a sandboxed command wrote without approval.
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

/** Tells the user in markdown which planted files were set aside and which could not be. Empty if there are none. */
export function describePlanted(files: PlantedFile[], language: Language, scrubber: Scrubber) {
  const texts = plantedTexts[language];
  const displayNames = (isSetAside: boolean) => [
    ...new Set(
      files
        .filter((file) => file.isSetAside === isSetAside)
        .map(({ name }) => makeVisible(shorten(scrubber.scrub(name), MAX_NAME_CHARS))),
    ),
  ];
  const [setAsideNames, stillInPlaceNames] = [displayNames(true), displayNames(false)];
  return lines(
    setAsideNames.length > 0 && texts.setAside(setAsideNames),
    stillInPlaceNames.length > 0 && texts.stillInPlace(stillInPlaceNames),
  );
}
