import diff from './diff/diff.css' with { type: 'text' };
import parts from './parts.css' with { type: 'text' };
import theme from './theme.css' with { type: 'text' };

/** The styles that the dashboard and the review page share. Each adds its own after these. */
export const SHARED_CSS = theme + parts + diff;
