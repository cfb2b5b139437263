// Every asset is compiled into the bundle. So pages load nothing from the internet, and no URL can name a file on disk.
import htmx from 'htmx.org/dist/htmx.min.js' with { type: 'text' };
import patch from '../../../shared/web/browser/patch.ts?browser';
import { SHARED_CSS } from '../../../shared/web/styles.ts';
import client from './client.js' with { type: 'text' };
import frame from './frame.css' with { type: 'text' };
import icon from './icon.svg' with { type: 'text' };
import listing from './listing.css' with { type: 'text' };
import parts from './parts.css' with { type: 'text' };
import timeline from './timeline.css' with { type: 'text' };

export const ASSETS: Record<string, [type: string, content: string]> = {
  'htmx.js': ['text/javascript', htmx],
  'client.js': ['text/javascript', client],
  'patch.js': ['text/javascript', patch],
  'style.css': ['text/css', SHARED_CSS + frame + parts + listing + timeline],
  'icon.svg': ['image/svg+xml', icon],
};
