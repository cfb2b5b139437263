// Tools that build, check, test or start a project, and so run its code. usage.ts explains the notation.
// Installing what the project already declares is part of a build; adding a package is not.

const any = '<argument>...';

const jsTests = `-[iu] --run --watch=?word --watchAll=?word --no-watch --coverage=?word --no-coverage --ci --silent --verbose
  --bail=?num --runInBand --passWithNoTests --detectOpenHandles --forceExit --no-cache --no-color --update --updateSnapshot
  --onlyChanged --changed --listTests --findRelatedTests --recursive --exit --headed --list --reporter|--project=word
  -t|-g|--grep|--testNamePattern|--test-name-pattern=text --testPathPattern|--testPathPatterns|--spec=argument
  --maxWorkers|--workers|--timeout|--testTimeout|--retries=num -c|--config=script`;
const jsChecks =
  '--fix --write --check --quiet --cache --noEmit --max-warnings|--port=num --ext=text --format|--mode=word';
const jsTask = `-- ${jsTests} ${jsChecks}`;
const jsPlace = `-s|--silent --if-present --workspaces -r --parallel -w|--workspace|-F|--filter=member --prefix|-C|--dir|--cwd=cd`;
const jsInstall = `--frozen-lockfile --immutable --ignore-scripts --no-audit --no-fund --legacy-peer-deps --prefer-offline
  --offline --silent --omit|--include=word`;

export const javascript = {
  npm: `${jsPlace} -v`,
  'npm test|t|start': `${jsPlace} ${jsTask} ${any}`,
  'npm|pnpm|yarn|bun run|run-script': `${jsPlace} ${jsTask} <taskOrTool> <parameter>...`,
  'pnpm|yarn|bun': `${jsPlace} ${jsTask} ${jsInstall} -v <taskOrTool> <parameter>...`,
  'yarn workspace': `${jsTask} <member> <task> <parameter>...`,
  'npm|pnpm|yarn|bun ci|install|i': `${jsPlace} ${jsInstall}`,
  'npm|pnpm|yarn ls|list|outdated|why|explain|audit': '--json --all --depth=num --omit|--audit-level=word <member>...',
  'npm pack': '--dry-run',
  'npm|pnpm|yarn exec': '+downloads <tool>',
  'npx|bunx': '+downloads --no-install <tool>',
  'node|tsx|ts-node':
    '--no-warnings --enable-source-maps --experimental-strip-types --check +needsOperand <script> <parameter>...',
  'node|tsx --test': `--test-name-pattern=text --test-reporter=word --experimental-test-coverage ${any}`,
  'deno test|check|lint|fmt': `--check --allow-read --filter=text ${any}`,
  'deno task': '<task>',
  'jest|vitest|mocha|ava': `${jsTests} ${any}`,
  'playwright test': `${jsTests} ${any}`,
  'cypress run': '--spec=argument --browser=word --headless',
  'tsc|vue-tsc': `--noEmit -b|--build -w|--watch --pretty=?word --strict --skipLibCheck --incremental --listFiles
    --showConfig -v -p|--project=argument --outDir=output ${any}`,
  'eslint|stylelint|oxlint|knip|svelte-check|markdownlint': `${jsChecks} -f=word -c|--config=argument ${any}`,
  prettier: `-[clw] --check --write --list-different --cache --ignore-unknown --log-level=word ${any}`,
  'biome check|lint|format|ci': `--write --fix --apply --staged --changed --reporter=word ${any}`,
  'vite|next|nuxt|astro|ng|nest|webpack|rollup|tsup|turbo|nx': `-c --watch=?word --mode|--configuration=word -p|--port=num
    --filter=member --config=argument <task> <member>`,
  'turbo run': '--filter=member <task>...',
  esbuild: `--bundle --minify --sourcemap --platform|--format|--target=?word --outfile|--outdir=?output ${any}`,
  'prisma generate|validate|format': '',
};

const python = {
  'python|python3': '-[uB] -V+complete +needsOperand <script> <parameter>...',
  'python|python3 -m': '<tool>',
  'python|python3 manage.py': '',
  'python|python3 manage.py test|check|makemigrations|showmigrations|runserver': `--check --dry-run --keepdb --parallel
    --failfast -v|--verbosity=num ${any}`,
  pytest: `-[lqsvx] -k|-m=text -n|-r|--tb|--color|--capture=word -W=word --maxfail|--durations|--timeout=num --lf --ff --co
    --last-failed --collect-only --no-header --no-cov --disable-warnings --verbose --quiet --exitfirst --doctest-modules
    --cov=?argument --cov-report|--ignore|--deselect=argument --cov-fail-under=num --junitxml=output ${any}`,
  unittest: `-[bfqv] -k|-p=text -s|-t=argument ${any}`,
  'py_compile|compileall|doctest|pyflakes|pyright': `-[qv] ${any}`,
  'json.tool': '<file>',
  venv: '<output>',
  build: '--wheel --sdist',
  'coverage run': '--branch --source=argument <script> <parameter>...',
  'coverage run -m': '<tool>',
  'coverage report|html|xml': '-m|--show-missing --fail-under=num',
  'tox|nox': '-[pq] -e|-s=parameter',
  'ruff|black|isort|flake8|pylint|mypy|bandit': `-[qrv] --check --check-only --diff --fix --strict --statistics --quiet
    --ignore-missing-imports --show-error-codes --select|--ignore|--disable|--profile|--output-format=word
    -l|--line-length|--max-line-length=num ${any}`,
  'pip|pip3 list|show|freeze|check': '--outdated --format=word <word>...',
  'pip|pip3 install': '-q|--quiet -r|--requirement=requirements -e|--editable=localProject <localProject>',
  'uv|poetry|pipenv|pdm|hatch run': '--frozen <tool>',
  'uv|poetry|pipenv|pdm sync|install|lock|build|check|show|tree|venv':
    '--frozen --locked --dev --all-extras --check --tree',
  'uv pip list|freeze': '',
  'pre-commit run': '-a|--all-files <word>',
  'source|.': '<activate>',
  'mkdocs build': '--strict',
};

const go = {
  'go build|test|vet|fmt|list|generate|doc': `-v -x -m -u -race -short -cover -json -failfast -benchmem -trimpath
    -run|-bench|-skip|-fuzz=text -count|-timeout|-p|-parallel|-benchtime|-fuzztime=num -tags|-covermode|-mod=word
    -o|-coverprofile=output -coverpkg=argument ${any}`,
  'go run': '-race <localPackage> <parameter>...',
  'go mod tidy|download|verify|graph|why|vendor': '-v',
  'go tool cover': '-func|-html=argument -o=output',
  'go version': '',
  'go env': '+needsOperand <goSetting>...',
  'gofmt|goimports|gofumpt|staticcheck|govulncheck': `-[dlsw] ${any}`,
  'golangci-lint run': `--fix --timeout=num ${any}`,
};

const cargo = `-- -[qv] --release --workspace --all --all-targets --all-features --no-default-features --lib --bins --tests
  --doc --examples --locked --offline --frozen --quiet --verbose --no-run --no-fail-fast --no-deps --check --nocapture
  --ignored --exact --show-output -p|--package|--features|--bin|--test|--example|--bench|--target|--message-format=word
  -D|-W|-A=word -j|--test-threads|--depth=num --manifest-path=argument`;

const rust = {
  'cargo build|b|check|c|test|t|bench|clippy|fmt|doc|tree|metadata|fetch': `${cargo} --fix --format-version=num -i=word ${any}`,
  'cargo run': `${cargo} <parameter>...`,
  'cargo nextest run': `${cargo} ${any}`,
  'rustfmt|rustc': `--check --edition=num -o=output ${any}`,
};

const maven = `-q -B -o -e -U -am -ntp --quiet --batch-mode --offline -pl=member -T=num -f=argument
  -DskipTests|-DskipITs|-Dmaven.test.skip=?word -Dtest|-Dit.test=?text`;

const jvm = {
  'mvn|mvnw': `${maven} -v -version <mavenGoal>...`,
  'gradle|gradlew': `-[iq] --info --quiet --stacktrace --offline --no-daemon --continue --parallel --rerun-tasks
    --console|--configuration=word --tests=text -x=task -p=cd <gradleTask>...`,
  sbt: '+needsOperand <task>...',
  javac: `-version -d=output -cp|-classpath=argument ${any}`,
  'java -version': '',
  'java -jar': '<script> <parameter>...',
};

const ruby = {
  'bundle install|check|list|outdated': '--quiet -j|--jobs=num',
  'bundle exec': '<tool>',
  ruby: '-[cw] -I=argument -n=text +needsOperand <script> <parameter>...',
  rspec: `-b --fail-fast --only-failures -f|--format|-t|--tag|--seed=word -e|--example=text ${any}`,
  'rubocop|standardrb|brakeman': `-[aAq] --autocorrect --fix --parallel --only|--format=member ${any}`,
  'rake|rails': '-T -v --trace -g|-n=text <task> <parameter>...',
  'rails db:migrate:status|zeitwerk:check': '',
};

const phpTests = `--filter=text --testsuite|--group=word --testdox --stop-on-failure --coverage-text --parallel
  --colors=?word -c|--configuration=argument`;

const php = {
  php: '-v+complete +needsOperand <script> <parameter>...',
  'php -l': any,
  'php artisan test|route:list|migrate:status|about': `${phpTests} ${any}`,
  composer: '<task>',
  'composer run|run-script': '<task>',
  'composer install|validate|show|outdated|audit|dump-autoload':
    '-[noq] --no-interaction --no-dev --prefer-dist --strict',
  'phpunit|pest': `${phpTests} ${any}`,
  'phpstan|psalm|phpcs|phpcbf|pint|php-cs-fixer': `--test --dry-run --diff --no-progress
    -l|--level|--standard|--memory-limit=word ${any}`,
};

const others = {
  'dotnet build|test|restore|format|run|list': `--no-restore --no-build --nologo --verify-no-changes --outdated
    -c|--configuration|-f|--framework|-v|--verbosity=word --filter|--logger|--collect=text --project=parameter <parameter>...`,
  'dotnet --info|--list-sdks': '',
  'make|gmake|just|task|ninja': '-[kns] -# -j|--jobs=?num --dry-run --list -C=cd <makeGoal>...',
  cmake: `-S=argument -B=output -G=text -DCMAKE_BUILD_TYPE|-DCMAKE_EXPORT_COMPILE_COMMANDS=?word ${any}`,
  'cmake --build': '-j|--parallel=?num --config=word --target=task <argument>',
  ctest: '-[V] -j=?num --output-on-failure --test-dir=argument -R=text',
  'cc|gcc|g++|clang|clang++': `-c -g -O0 -O1 -O2 -O3 -Wall -Wextra -Werror -pedantic -pthread -lm -Iinclude -Isrc -I=argument
    -std=?word -o=output ${any}`,
  'swift|dart|flutter|zig|mix build|test|analyze|format|compile': any,
  'shellcheck|yamllint|hadolint|clang-format': `-[ix] ${any}`,
  'sh|bash': '-[enx] +needsOperand <script> <parameter>...',
};

export const builds = { ...javascript, ...python, ...go, ...rust, ...jvm, ...ruby, ...php, ...others };
