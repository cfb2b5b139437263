// Translates stack traces from positions in the minified bundles to source files and lines. A source map is read only
// when a trace needs it, whereas Node's --enable-source-maps would load every map at start and keep it in memory.
import { SourceMap, type SourceMapPayload } from 'node:module';
import { join, posix } from 'node:path';
import { readJsonFile } from '../base/files.ts';
import { packageRoot } from '../base/home.ts';

const BUNDLES_FOLDER = 'dist/bundles';

/**
 * Returns a function that rewrites every bundle position in a text. A position whose map is missing is
 * left as it is.
 */
export function createStackMapper() {
  const bundlesFolder = `${join(packageRoot(), BUNDLES_FOLDER)}/`;
  const bundlePositionPattern = new RegExp(
    `${bundlesFolder.replace(/[^\w/]/g, '\\$&')}([\\w.-]+\\.js):(\\d+):(\\d+)`,
    'g',
  );
  // Cache the translated positions, not the large source maps. A repeated error is then cheap, and memory stays low.
  const sourceByPosition = new Map<string, string>();

  return (text: string) => {
    if (!text.includes(bundlesFolder)) return text;
    const sourceMaps = new Map<string, SourceMap>();

    function findSource(bundle: string, line: number, column: number) {
      if (!sourceMaps.has(bundle)) {
        const sourceMapJson = readJsonFile<SourceMapPayload>(`${bundlesFolder}${bundle}.map`);
        if (sourceMapJson) sourceMaps.set(bundle, new SourceMap(sourceMapJson));
      }
      // Stack traces number lines and columns from 1, but source maps from 0.
      const entry = sourceMaps.get(bundle)?.findEntry(line - 1, column - 1);
      if (!entry || !('originalSource' in entry && entry.originalSource)) return undefined;
      return `${posix.join(BUNDLES_FOLDER, entry.originalSource)}:${entry.originalLine + 1}`;
    }

    return text.replace(bundlePositionPattern, (position, bundle, line, column) => {
      const sourcePosition =
        sourceByPosition.get(position) ?? findSource(bundle, Number(line), Number(column)) ?? position;
      sourceByPosition.set(position, sourcePosition);
      return sourcePosition;
    });
  };
}
