// Rewrites positions in the minified bundles as source files and lines. Node's --enable-source-maps would parse each
// map at start and keep it in memory, so a map is read here only when a stack needs it.
import { SourceMap, type SourceMapPayload } from 'node:module';
import { join, posix } from 'node:path';
import { readRecord } from '../base/files.ts';
import { packageRoot } from '../base/home.ts';

const BUNDLES = 'dist/bundles';

/**
 * Returns a function that rewrites every bundle position in a text. A position whose map is missing is
 * left as it is.
 */
export function createStackMapper() {
  const folder = `${join(packageRoot(), BUNDLES)}/`;
  const bundlePosition = new RegExp(`${folder.replace(/[^\w/]/g, '\\$&')}([\\w.-]+\\.js):(\\d+):(\\d+)`, 'g');
  // Positions are remembered and maps are not: a repeated error then costs nothing, and no map stays in memory.
  const mapped = new Map<string, string>();

  return (text: string) => {
    if (!text.includes(folder)) return text;
    const maps = new Map<string, SourceMap>();

    function findSource(bundle: string, line: number, column: number) {
      if (!maps.has(bundle)) {
        const payload = readRecord<SourceMapPayload>(`${folder}${bundle}.map`);
        if (payload) maps.set(bundle, new SourceMap(payload));
      }
      // A stack counts from 1, and a source map from 0.
      const entry = maps.get(bundle)?.findEntry(line - 1, column - 1);
      if (!entry || !('originalSource' in entry && entry.originalSource)) return undefined;
      return `${posix.join(BUNDLES, entry.originalSource)}:${entry.originalLine + 1}`;
    }

    return text.replace(bundlePosition, (position, bundle, line, column) => {
      const source = mapped.get(position) ?? findSource(bundle, Number(line), Number(column)) ?? position;
      mapped.set(position, source);
      return source;
    });
  };
}
