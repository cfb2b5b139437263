// The names of tasks, scripts and variables that are known to be safe.

const wordSet = (text: string) => new Set(text.match(/\S+/g));

/** A task or script whose name starts with one of these words builds, checks or starts the project. */
export const safeTaskWords = wordSet(`
  all analyse analyze assemble bench benchmark build bundle check checks checkstyle ci classes clippy compile cov cover
  coverage cs dependencies detekt dev doc docs e2e eslint fix fmt format gen generate codegen help integration jar
  javadoc knip ktlint lint package prettier preview routes rubocop serve smoke spec spotless start storybook tasks test
  tests tsc type typecheck types unit validate verify vet watch`);

/** Names that mark a script as safe to run, besides `safeTaskWords`: `server.js`, or `examples/basic.py`. */
export const safeScriptWords = wordSet('app cli configure demo example examples hello index main repro server cmd');

/** Maps a command's aliases to the spelling that grants use, such as `npm i` to `npm install`. */
export const canonicalCommands = new Map(
  Object.entries({
    'npm test': ['npm t', 'npm run test'],
    'npm start': ['npm run start'],
    'npm install': ['npm i'],
    'pnpm install': ['pnpm i'],
    'bun install': ['bun i'],
    'npm view': ['npm info', 'npm show', 'npm v'],
    'npm ls': ['npm list'],
    'git stash': ['git stash push'],
    'cargo build': ['cargo b'],
    'cargo check': ['cargo c'],
    'cargo test': ['cargo t'],
    'gh pr list': ['gh pr ls'],
    'gh issue list': ['gh issue ls'],
    'gh run list': ['gh run ls'],
    'gh release list': ['gh release ls'],
    'gh workflow list': ['gh workflow ls'],
    'gh label list': ['gh label ls'],
  }).flatMap(([canonical, spellings]) => spellings.map((spelling) => [spelling, canonical] as const)),
);

/** Names that a script may use for its own variables, since they have no special meaning in any shell. */
export const safeShellVariables =
  /^(?:[a-zA-Z]|(?:\w+_)?(?:file|dir|name|FILE|DIR|NAME)|folder|pkg|src|out|target|item|ext|pattern|msg|branch|count|SRC|OUT|TARGET)$/;

/** Environment variables that may be set for a command, each with the type that its value must have. */
export const safeEnvironment = new Map(
  Object.entries({
    word: `CI NODE_ENV RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV FLASK_DEBUG ASPNETCORE_ENVIRONMENT PORT LANG LC_ALL
      NO_COLOR FORCE_COLOR TERM COLUMNS VERBOSE LOG_LEVEL RUST_BACKTRACE RUST_LOG CARGO_TERM_COLOR CGO_ENABLED GOOS GOARCH
      GOMAXPROCS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED DJANGO_SETTINGS_MODULE XDEBUG_MODE COVERAGE
      NODE_NO_WARNINGS DOTNET_NOLOGO DOTNET_CLI_TELEMETRY_OPTOUT`,
    package: 'DEBUG TZ',
    toolArg: 'PYTHONPATH',
    nodeOptions: 'NODE_OPTIONS',
  }).flatMap(([type, names]) => [...wordSet(names)].map((name) => [name, type] as const)),
);
