// Usage lines for tools that build, check, test or start a project, and so run its code. usage.ts explains the
// notation. Installing the project's declared dependencies counts as building. Adding a new package does not.

const toolArgs = '<toolArg>...';

const jsTestFlags = `-[iu] --run --watch=?word --watchAll=?word --no-watch --coverage=?word --no-coverage --ci --silent
  --verbose --bail=?num --runInBand --passWithNoTests --detectOpenHandles --forceExit --no-cache --no-color --update
  --updateSnapshot --onlyChanged --changed --listTests --findRelatedTests --recursive --exit --headed --list
  --reporter|--project=word -t|-g|--grep|--testNamePattern|--test-name-pattern=text
  --testPathPattern|--testPathPatterns|--spec=toolArg --maxWorkers|--workers|--timeout|--testTimeout|--retries=num
  -c|--config=script`;
const jsLintFlags =
  '--fix --write --check --quiet --cache --noEmit --max-warnings|--port=num --ext=text --format|--mode=word';
const jsTaskFlags = `-- ${jsTestFlags} ${jsLintFlags}`;
const jsPackageFlags = `-s|--silent --if-present --workspaces -r --parallel -w|--workspace|-F|--filter=package
  --prefix|-C|--dir|--cwd=cd`;
const jsInstallFlags = `--frozen-lockfile --immutable --ignore-scripts --no-audit --no-fund --legacy-peer-deps
  --prefer-offline --offline --silent --omit|--include=word`;

export const javascriptUsages = {
  npm: `${jsPackageFlags} -v`,
  'npm test|t|start': `${jsPackageFlags} ${jsTaskFlags} ${toolArgs}`,
  'npm|pnpm|yarn|bun run|run-script': `${jsPackageFlags} ${jsTaskFlags} <taskOrTool> <scriptArg>...`,
  'pnpm|yarn|bun': `${jsPackageFlags} ${jsTaskFlags} ${jsInstallFlags} -v <taskOrTool> <scriptArg>...`,
  'yarn workspace': `${jsTaskFlags} <package> <task> <scriptArg>...`,
  'npm|pnpm|yarn|bun ci|install|i': `${jsPackageFlags} ${jsInstallFlags}`,
  'npm|pnpm|yarn ls|list|outdated|why|explain|audit': '--json --all --depth=num --omit|--audit-level=word <package>...',
  'npm pack': '--dry-run',
  'npm|pnpm|yarn exec': '+mayDownload <tool>',
  'npx|bunx': '+mayDownload --no-install <tool>',
  'node|tsx|ts-node':
    '--no-warnings --enable-source-maps --experimental-strip-types --check +needsOperand <script> <scriptArg>...',
  'node|tsx --test': `--test-name-pattern=text --test-reporter=word --experimental-test-coverage ${toolArgs}`,
  'deno test|check|lint|fmt': `--check --allow-read --filter=text ${toolArgs}`,
  'deno task': '<task>',
  'jest|vitest|mocha|ava': `${jsTestFlags} ${toolArgs}`,
  'playwright test': `${jsTestFlags} ${toolArgs}`,
  'cypress run': '--spec=toolArg --browser=word --headless',
  'tsc|vue-tsc': `--noEmit -b|--build -w|--watch --pretty=?word --strict --skipLibCheck --incremental --listFiles
    --showConfig -v -p|--project=toolArg --outDir=buildOutput ${toolArgs}`,
  'eslint|stylelint|oxlint|knip|svelte-check|markdownlint': `${jsLintFlags} -f=word -c|--config=toolArg ${toolArgs}`,
  prettier: `-[clw] --check --write --list-different --cache --ignore-unknown --log-level=word ${toolArgs}`,
  'biome check|lint|format|ci': `--write --fix --apply --staged --changed --reporter=word ${toolArgs}`,
  'vite|next|nuxt|astro|ng|nest|webpack|rollup|tsup|turbo|nx': `-c --watch=?word --mode|--configuration=word
    -p|--port=num --filter=package --config=toolArg <task> <package>`,
  'turbo run': '--filter=package <task>...',
  esbuild: `--bundle --minify --sourcemap --platform|--format|--target=?word --outfile|--outdir=?buildOutput
    ${toolArgs}`,
  'prisma generate|validate|format': '',
};

const pythonUsages = {
  'python|python3': '-[uB] -V+needsNoOperand +needsOperand <script> <scriptArg>...',
  'python|python3 -m': '<tool>',
  'python|python3 manage.py': '',
  'python|python3 manage.py test|check|makemigrations|showmigrations|runserver': `--check --dry-run --keepdb --parallel
    --failfast -v|--verbosity=num ${toolArgs}`,
  pytest: `-[lqsvx] -k|-m=text -n|-r|--tb|--color|--capture=word -W=word --maxfail|--durations|--timeout=num --lf --ff
    --co --last-failed --collect-only --no-header --no-cov --disable-warnings --verbose --quiet --exitfirst
    --doctest-modules --cov=?toolArg --cov-report|--ignore|--deselect=toolArg --cov-fail-under=num
    --junitxml=buildOutput ${toolArgs}`,
  unittest: `-[bfqv] -k|-p=text -s|-t=toolArg ${toolArgs}`,
  'py_compile|compileall|doctest|pyflakes|pyright': `-[qv] ${toolArgs}`,
  'json.tool': '<file>',
  venv: '<buildOutput>',
  build: '--wheel --sdist',
  'coverage run': '--branch --source=toolArg <script> <scriptArg>...',
  'coverage run -m': '<tool>',
  'coverage report|html|xml': '-m|--show-missing --fail-under=num',
  'tox|nox': '-[pq] -e|-s=scriptArg',
  'ruff|black|isort|flake8|pylint|mypy|bandit': `-[qrv] --check --check-only --diff --fix --strict --statistics --quiet
    --ignore-missing-imports --show-error-codes --select|--ignore|--disable|--profile|--output-format=word
    -l|--line-length|--max-line-length=num ${toolArgs}`,
  'pip|pip3 list|show|freeze|check': '--outdated --format=word <word>...',
  'pip|pip3 index versions': '<word>',
  'pip|pip3 install': '-q|--quiet -r|--requirement=requirements -e|--editable=localProject <localProject>',
  'uv|poetry|pipenv|pdm|hatch run': '--frozen <tool>',
  'uv|poetry|pipenv|pdm sync|install|lock|build|check|show|tree|venv':
    '--frozen --locked --dev --all-extras --check --tree',
  'uv pip list|freeze': '',
  'pre-commit run': '-a|--all-files <word>',
  'source|.': '<venvActivate>',
  'mkdocs build': '--strict',
};

const goUsages = {
  'go build|test|vet|fmt|list|generate|doc': `-v -x -m -u -race -short -cover -json -failfast -benchmem -trimpath
    -run|-bench|-skip|-fuzz=text -count|-timeout|-p|-parallel|-benchtime|-fuzztime=num -tags|-covermode|-mod=word
    -o|-coverprofile=buildOutput -coverpkg=toolArg ${toolArgs}`,
  'go run': '-race <localPackage> <scriptArg>...',
  'go mod tidy|download|verify|graph|why|vendor': '-v',
  'go tool cover': '-func|-html=toolArg -o=buildOutput',
  'go version': '',
  'go env': '+needsOperand <goSetting>...',
  'gofmt|goimports|gofumpt|staticcheck|govulncheck': `-[dlsw] ${toolArgs}`,
  'golangci-lint run': `--fix --timeout=num ${toolArgs}`,
};

const cargoFlags = `-- -[qv] --release --workspace --all --all-targets --all-features --no-default-features --lib --bins
  --tests --doc --examples --locked --offline --frozen --quiet --verbose --no-run --no-fail-fast --no-deps --check
  --nocapture --ignored --exact --show-output
  -p|--package|--features|--bin|--test|--example|--bench|--target|--message-format=word -D|-W|-A=word
  -j|--test-threads|--depth=num --manifest-path=toolArg`;

const rustUsages = {
  'cargo build|b|check|c|test|t|bench|clippy|fmt|doc|tree|metadata|fetch': `${cargoFlags} --fix --format-version=num
    -i=word ${toolArgs}`,
  'cargo run': `${cargoFlags} <scriptArg>...`,
  'cargo nextest run': `${cargoFlags} ${toolArgs}`,
  'rustfmt|rustc': `--check --edition=num -o=buildOutput ${toolArgs}`,
};

const mavenFlags = `-q -B -o -e -U -am -ntp --quiet --batch-mode --offline -pl=package -T=num -f=toolArg
  -DskipTests|-DskipITs|-Dmaven.test.skip=?word -Dtest|-Dit.test=?text`;

const jvmUsages = {
  'mvn|mvnw': `${mavenFlags} -v -version <mavenGoal>...`,
  'gradle|gradlew': `-[iq] --info --quiet --stacktrace --offline --no-daemon --continue --parallel --rerun-tasks
    --console|--configuration=word --tests=text -x=task -p=cd <gradleTask>...`,
  sbt: '+needsOperand <task>...',
  javac: `-version -d=buildOutput -cp|-classpath=toolArg ${toolArgs}`,
  'java -version': '',
  'java -jar': '<script> <scriptArg>...',
};

const rubyUsages = {
  'bundle install|check|list|outdated': '--quiet -j|--jobs=num',
  'bundle exec': '<tool>',
  ruby: '-[cw] -I=toolArg -n=text +needsOperand <script> <scriptArg>...',
  rspec: `-b --fail-fast --only-failures -f|--format|-t|--tag|--seed=word -e|--example=text ${toolArgs}`,
  'rubocop|standardrb|brakeman': `-[aAq] --autocorrect --fix --parallel --only|--format=package ${toolArgs}`,
  'rake|rails': '-T -v --trace -g|-n=text <task> <scriptArg>...',
  'rails db:migrate:status|zeitwerk:check': '',
};

const phpTestFlags = `--filter=text --testsuite|--group=word --testdox --stop-on-failure --coverage-text --parallel
  --colors=?word -c|--configuration=toolArg`;

const phpUsages = {
  php: '-v+needsNoOperand +needsOperand <script> <scriptArg>...',
  'php -l': toolArgs,
  'php artisan test|route:list|migrate:status|about': `${phpTestFlags} ${toolArgs}`,
  composer: '<task>',
  'composer run|run-script': '<task>',
  'composer install|validate|show|outdated|audit|dump-autoload':
    '-[noq] --no-interaction --no-dev --prefer-dist --strict',
  'phpunit|pest': `${phpTestFlags} ${toolArgs}`,
  'phpstan|psalm|phpcs|phpcbf|pint|php-cs-fixer': `--test --dry-run --diff --no-progress
    -l|--level|--standard|--memory-limit=word ${toolArgs}`,
};

const otherToolUsages = {
  'dotnet build|test|restore|format|run|list': `--no-restore --no-build --nologo --verify-no-changes --outdated
    -c|--configuration|-f|--framework|-v|--verbosity=word --filter|--logger|--collect=text --project=scriptArg
    <scriptArg>...`,
  'dotnet --info|--list-sdks': '',
  'make|gmake|just|task|ninja': '-[kns] -# -j|--jobs=?num --dry-run --list -C=cd <makeGoal>...',
  cmake: `-S=toolArg -B=buildOutput -G=text -DCMAKE_BUILD_TYPE|-DCMAKE_EXPORT_COMPILE_COMMANDS=?word ${toolArgs}`,
  'cmake --build': '-j|--parallel=?num --config=word --target=task <toolArg>',
  ctest: '-[V] -j=?num --output-on-failure --test-dir=toolArg -R=text',
  'cc|gcc|g++|clang|clang++': `-c -g -O0 -O1 -O2 -O3 -Wall -Wextra -Werror -pedantic -pthread -lm -Iinclude -Isrc
    -I=toolArg -std=?word -o=buildOutput ${toolArgs}`,
  'swift|dart|flutter|zig|mix build|test|analyze|format|compile': toolArgs,
  'shellcheck|yamllint|hadolint|clang-format': `-[ix] ${toolArgs}`,
  'docker compose ps': '-[aq] --all --services --format=text <word>...',
  'sh|bash': '-[enx] +needsOperand <script> <scriptArg>...',
};

export const buildToolUsages = {
  ...javascriptUsages,
  ...pythonUsages,
  ...goUsages,
  ...rustUsages,
  ...jvmUsages,
  ...rubyUsages,
  ...phpUsages,
  ...otherToolUsages,
};
