// Asks the gateway what a person may see, and has it drawn.
import { html } from 'hono/html';
import type { Language } from '../../shared/base/catalogue.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { expandGap } from '../../shared/web/diff/draw.ts';
import type { Content } from '../../shared/web/html.ts';
import { drawCardText } from '../../shared/web/markdown.ts';
import type { Change } from '../../shared/wire/review.ts';
import type { Api, ChangeState, Live, Part, Screen } from './common/api.ts';
import { reviewTexts } from './common/texts.ts';
import { ownCardOf, readCardBody } from './source/card.ts';
import { CallFailure } from './source/failure.ts';
import { createFileCache } from './source/files.ts';
import type { Gateway, Subject } from './source/gateway.ts';
import { type ChangeContent, drawChangeFrame, drawChangeRegions } from './view/change.ts';
import { drawBody, drawWindow } from './view/files.ts';
import { drawOverview, drawOverviewFrame } from './view/overview.ts';
import { titleOf } from './view/parts.ts';

function toLive(drawn: Record<string, Content>, version = '', state?: ChangeState): Live {
  const regions = Object.fromEntries(Object.entries(drawn).map(([id, content]) => [id, `${html`${content}`}`]));
  return { revision: sha256(JSON.stringify([regions, version, state])), version, regions, state };
}

export function createScreens(gateway: Gateway, language: Language) {
  const texts = reviewTexts[language];
  const filesOf = createFileCache(gateway);
  const askChange = (subject: Subject) => gateway.ask({ type: 'review.change', ...subject });
  const notFound = () => new CallFailure('refused', texts.notFound);

  function liveOfChange(change: Change) {
    const { kind, comments, mayUndo, isUndone, undonePaths, replacedBy, progress } = change;
    const done = progress?.state === 'done' && progress.text ? `${drawCardText(progress.text, language)}` : undefined;
    const state = { comments, mayUndoFiles: kind === 'turn' && mayUndo && !isUndone, undonePaths, replacedBy, done };
    return toLive(drawChangeRegions(change, language), sha256(ownCardOf(change)?.text ?? ''), state);
  }

  async function live(token: string, change?: string) {
    if (change) return liveOfChange(await askChange({ token, change }));
    return toLive({ groups: drawOverview(await gateway.ask({ type: 'review.overview', token }), language) });
  }

  /** A turn or a fork whose files cannot be read, as on a machine that sleeps, is still shown, with the reason. */
  async function readContent(subject: Subject, change: Change): Promise<ChangeContent> {
    const { blocks } = await readCardBody(gateway, change);
    try {
      return { blocks, files: await filesOf(subject) };
    } catch (error) {
      if (!(error instanceof CallFailure) || error.failure === 'signed-out' || change.kind === 'card') throw error;
      return { blocks, problem: error.message };
    }
  }

  async function screen(token: string, name?: string): Promise<Screen> {
    if (!name) return { title: texts.review, html: `${drawOverviewFrame(language)}`, live: await live(token) };
    const subject = { token, change: name };
    const change = await askChange(subject);
    const frame = drawChangeFrame(change, await readContent(subject, change), language);
    return { title: titleOf(change, language), html: `${frame}`, live: liveOfChange(change) };
  }

  async function parts(subject: Subject, wanted: Part[]) {
    const files = await filesOf(subject);
    const bodies = await files.readBodies(wanted.map(({ file }) => file));
    return wanted.map(({ file: index, from }, place) => {
      const [file, body] = [files.list[index], bodies[place]];
      if (file && body && from === undefined) return `${drawBody(file, body, language)}`;
      if (body?.type !== 'text' || from === undefined) throw notFound();
      return `${drawWindow(body.diff, from, language)}`;
    });
  }

  async function context(token: string, { change, file, ...gap }: Api['context']['params']) {
    const [body] = await (await filesOf({ token, change })).readBodies([file]);
    const rows = body?.type === 'text' && expandGap(body.diff, { language, isInteractive: true }, gap);
    if (!rows) throw notFound();
    return `${html`${rows}`}`;
  }

  return { screen, live, parts, context };
}
