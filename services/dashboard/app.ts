// The dashboard's HTTP routes and middleware, in the order in which they are tried.

import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { SetupError } from '../../shared/base/errors.ts';
import type { Home } from '../../shared/base/home.ts';
import { rosterOf } from '../../shared/config/people.ts';
import type { Config } from '../../shared/config/schema.ts';
import { withMachineWorkspaces } from '../../shared/schema/machines.ts';
import { ASSETS } from './assets/index.ts';
import { createGuard, type DashboardSecrets, isOwnHost, SECURITY_HEADERS } from './guard.ts';
import { contentRevisionOf, streamChanges } from './live.ts';
import { approvalsPanel } from './panels/approvals.ts';
import { auditPanel } from './panels/audit.ts';
import { memoryPanel } from './panels/memory.ts';
import { overviewPanel } from './panels/overview.ts';
import { policyPanel } from './panels/policy.ts';
import { runPanel } from './panels/run.ts';
import { runsPanel } from './panels/runs.ts';
import { sessionsPanel } from './panels/sessions.ts';
import { readStore } from './store/open.ts';
import { FORMATS } from './view/formats.ts';
import { drawFrame, drawNoticePage, drawSignedInPage } from './view/frame.ts';
import type { Panel } from './view/page.ts';
import { dashboardTexts } from './view/texts.ts';

export interface AppOptions {
  home: Home;
  config: Config;
  /** Reads the config again, so that each page follows its edits. */
  reloadConfig(): Config;
  onError(error: unknown): void;
}

const PANELS_BY_PATH: Record<string, Panel> = {
  '': overviewPanel,
  sessions: sessionsPanel,
  runs: runsPanel,
  'runs/:id': runPanel,
  approvals: approvalsPanel,
  audit: auditPanel,
  policy: policyPanel,
  memory: memoryPanel,
};

export function createApp({ home, config: firstConfig, reloadConfig, onError }: AppOptions, secrets: DashboardSecrets) {
  const { basePath, instanceId } = secrets;
  /** The last config that could be loaded. Only a signed-in request loads it again. */
  let config = firstConfig;
  function currentConfig() {
    try {
      config = reloadConfig();
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
    }
    return config;
  }
  const texts = () => dashboardTexts[config.language];
  const guard = createGuard(secrets);
  const app = new Hono<{ Bindings: HttpBindings }>();
  const respondNotFound = (context: Context) =>
    context.html(drawNoticePage(config.language, texts().missing, `${basePath}/`), 404);

  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) context.header(name, value);
    if (!isOwnHost(context.env)) return context.text(texts().foreignHost, 403);
    if (context.req.method !== 'GET') return context.text(texts().onlyGet, 405, { Allow: 'GET' });
    return next();
  });
  for (const [name, [type, content]] of Object.entries(ASSETS))
    app.get(`/assets/${name}`, (context) => context.body(content, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  app.get('/', async (context, next) =>
    guard.logIn(context) ? context.html(drawSignedInPage(config.language, `${basePath}/`)) : next(),
  );
  app.use(async (context, next) =>
    guard.isLoggedIn(context) ? next() : context.html(drawNoticePage(config.language, texts().locked), 401),
  );

  app.get(`${basePath}/changes`, (context) =>
    streamChanges(context, instanceId, () =>
      readStore(home, config.language, (store) => contentRevisionOf(home, store)),
    ),
  );
  for (const [path, panel] of Object.entries(PANELS_BY_PATH))
    app.get(`${basePath}/${path}`, (context) =>
      readStore(home, currentConfig().language, (store) => {
        const query = { ...context.req.query(), ...context.req.param() };
        const latestConfig = withMachineWorkspaces(store.db, config);
        const page = {
          ...store,
          home,
          config: latestConfig,
          people: rosterOf(latestConfig),
          texts: texts(),
          format: FORMATS[config.language],
          basePath,
          query,
          path: context.req.path,
          now: Date.now(),
        };
        const content = panel(page);
        return content
          ? context.html(drawFrame(page, content, { instanceId, revision: contentRevisionOf(home, store) }))
          : respondNotFound(context);
      }),
    );

  app.notFound(respondNotFound);
  app.onError((error, context) => {
    if (!(error instanceof SetupError)) onError(error);
    return context.html(drawNoticePage(config.language, texts().broken(error.message)), 500);
  });
  return app;
}
