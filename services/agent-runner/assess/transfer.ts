// Copies, moves and links: each file is checked where it comes from and where it lands.
import { basename, dirname, join, resolve } from 'node:path';
import { doubt } from './doubt.ts';
import type { Survey } from './survey.ts';

export function transfer(survey: Survey, cwd: string, how: 'copy' | 'move' | 'link', paths: string[]) {
  const kindOf = (path: string) => survey.kindOf(path) ?? survey.madeAs(path);
  const links: string[] = [];

  function carry(from: string, to: string) {
    const kind = kindOf(from) ?? 'file';
    if (how === 'move') survey.edit(cwd, from);
    else survey.read(cwd, from);

    const inside = kind === 'folder' ? [...survey.entries(from, survey.name(from)).keys()] : [];
    if (kind === 'link') links.push(to);
    else if (kind === 'folder') survey.write(cwd, to, kind);
    else survey.replace(cwd, to);
    for (const name of inside) carry(join(from, name), join(to, name));
  }

  const destination = paths.at(-1) ?? '.';
  const real = survey.change(cwd, destination);
  const intoFolder = kindOf(real) === 'folder' || destination.endsWith('/');
  for (const source of paths.slice(0, -1)) {
    const to = intoFolder ? join(real, basename(source)) : real;
    if (how === 'link') {
      survey.change(dirname(to), source);
      links.push(to);
      continue;
    }
    const target = survey.read(cwd, source);
    if (target === survey.root || basename(source) === '..') doubt('large', source);
    if (target !== resolve(cwd, source)) links.push(to);
    carry(target, to);
    // It lands at the destination itself if an earlier `mkdir` did not run, or with BSD's `cp -r a/ b`.
    if (intoFolder && (!survey.kindOf(real) || (how === 'copy' && source.endsWith('/')))) carry(target, real);
  }
  for (const link of new Set(links)) survey.write(cwd, link, 'link');
}
