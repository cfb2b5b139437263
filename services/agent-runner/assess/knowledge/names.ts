// Names of tasks, scripts and variables that are understood.

const words = (text: string) => new Set(text.match(/\S+/g));

/** The first word of a task or script that builds, checks or starts the project. */
export const taskNames = words(`
  all analyse analyze assemble bench benchmark build bundle check checks checkstyle ci classes clippy compile cov cover
  coverage cs dependencies detekt dev doc docs e2e eslint fix fmt format gen generate codegen help integration jar
  javadoc knip ktlint lint package prettier preview routes rubocop serve smoke spec spotless start storybook tasks test
  tests tsc type typecheck types unit validate verify vet watch`);

/** Scripts may also have one of these names, or be in such a folder. */
export const scriptNames = words('app cli configure demo example examples hello index main repro server cmd');

/** A task keeps its card if it goes on like this, as `build:deploy` does. */
export const taskNamesNever = words(`
  clean cleanup delete deploy destroy down drop erase flush install kill migrate nuke prune publish purge push release
  remove reset rm rollback seed ship teardown truncate uninstall upload wipe`);

/** Variables of the shell itself that no shell gives a meaning to. */
export const plainVariables =
  /^(?:[a-zA-Z]|(?:\w+_)?(?:file|dir|name|FILE|DIR|NAME)|folder|pkg|src|out|target|item|ext|pattern|msg|branch|count|SRC|OUT|TARGET)$/;

/** Variables that a command may be given, with the type of their value. */
export const safeEnvironment = new Map(
  Object.entries({
    word: `CI NODE_ENV RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV FLASK_DEBUG ASPNETCORE_ENVIRONMENT PORT LANG LC_ALL
      NO_COLOR FORCE_COLOR TERM COLUMNS VERBOSE LOG_LEVEL RUST_BACKTRACE RUST_LOG CARGO_TERM_COLOR CGO_ENABLED GOOS GOARCH
      GOMAXPROCS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED DJANGO_SETTINGS_MODULE XDEBUG_MODE COVERAGE
      NODE_NO_WARNINGS DOTNET_NOLOGO DOTNET_CLI_TELEMETRY_OPTOUT`,
    member: 'DEBUG TZ',
    argument: 'PYTHONPATH',
    nodeOptions: 'NODE_OPTIONS',
  }).flatMap(([type, names]) => [...words(names)].map((name) => [name, type] as const)),
);
