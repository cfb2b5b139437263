import { describe, expect, it } from 'vitest';
import { lines, makeWorkspace } from './workspace.ts';

const { judge, risk, root } = makeWorkspace();

describe('a read', () => {
  it.each([
    ...lines`
      ls -la . src deep/
      node --version
      ls -l .env && test -f .env
      cat deep/cart.ts
      cat src/../README.md
      cat src/{index,lib/cart}.ts src/**/*.ts
      cat < README.md 2>/dev/null >&2
      cd src && cat ../README.md
      cd src; cat ../README.md
      cd src || exit 1; cat ../README.md
      (cd src && ls); cat README.md
      file=src/index.ts; cat "$file" $file
      if [ -f README.md ]; then cat README.md; else echo "none: $?"; fi
      [[ -d src ]] && ls "$(pwd)/src" "$PWD"
      echo "on $(git branch --show-current)"
      timeout 5 env LC_ALL=C /bin/ls
      bash -lc 'rg -n cart src'
      grep -e -v -- README.md
      rg -- -x src
      sed -n '/^a[bc]/,$p;s|a/b|c|g' README.md
      awk -F, 'NR>=2 && $1 ~ /ok/ {print $2, "a>b"}' README.md
      jq .env package.json
      printf '%s\n' a b
      git -C src --no-pager log -1 --format='%h %s'
      git branch --list 'fix/*'`,
    "cat <<'END'\n$(rm -rf src)\nEND",
    `cat ${root}/README.md`,
  ])('%s', (command) => expect(judge(command)).toEqual({ risk: 'read' }));
});

describe('ordinary', () => {
  it.each([
    ...lines`
      ls > files.txt
      ls | tee -a README.md >> package.json
      php artisan test
      sort -o sorted.txt README.md
      sed -i '' -e 's/a/b/' README.md
      sed -Ei.bak s/a/b/ README.md
      git branch topic
      ./node_modules/.bin/vitest run
      export CI=1; npm test
      mkdir -p out && cd out && touch a.txt
      mkdir old && mv README.md old && cat old/README.md
      cp -r src copy && ls copy/*
      ln -s src/lib lib
      for f in src/*.ts; do cp "$f" "$f.bak"; done
      gcc -Wall -o main main.c && ./main`,
    "cat > test/cart.test.ts <<'END'\nit(`works`, () => {});\nEND\nnpm test",
    `git commit -m "$(cat <<'END'\nFix the total\n\nIt didn't count tax.\nEND\n)"`,
  ])('%s', (command) => expect(judge(command)).toMatchObject({ risk: 'ordinary', scopes: expect.any(Array) }));
});

describe('unknown, naming the part', () => {
  it.each(
    lines`
      frobnicate src  →  frobnicate
      ls --frobnicate  →  ls --frobnicate
      go build -overlay=x  →  go build -overlay=x
      npx make  →  npx make
      sh -c ls  →  sh -c
      printf %n PATH  →  printf %n
      sed 's/a/b/w out' README.md  →  sed s/a/b/w out
      sed 's/[/]/g;s/w f/x/' README.md  →  sed s/[/]
      awk '{print > "x"}' README.md  →  awk {print
      git log --format=%GG  →  git log %GG
      cat away/notes.txt  →  /outside
      cat a*/notes.txt  →  /outside
      cat {README.md,../x}  →  {README.md,../x}
      ls .*  →  outside the workspace
      cat ~root/x  →  ~root/x
      cat "$HOME/x"  →  outside
      cd .. && ls  →  outside the workspace
      cd  →  cd
      cd missing; cat ../README.md  →  outside the workspace
      false && cd src; cat ../README.md  →  outside the workspace
      cd src | cat; cat ../README.md  →  outside the workspace
      (cd src); cat ../README.md  →  outside the workspace
      cat <(ls)  →  <(ls)
      echo $((x))  →  $((x))
      PATH=. ls  →  PATH
      PATH=.; ls  →  PATH
      env GIT_EXTERNAL_DIFF=x git diff  →  GIT_EXTERNAL_DIFF
      export LD_PRELOAD=x.so  →  LD_PRELOAD
      ls() { true; }; ls  →  ls()
      while true; do ls; done  →  while
      ls >& out  →  >& out`.map((line) => line.split('  →  ')),
  )('%s', (command, part) =>
    expect(judge(command)).toMatchObject({ risk: 'unknown', reason: expect.stringContaining(part) }),
  );
});

describe('dangerous, naming the part', () => {
  it.each(
    [
      ...lines`
      git push  →  git push
      rg --pre ./x cart  →  rg --pre
      cat README.md | python3  →  python3
      set  →  set
      test -- -o -v 'a[$(id)]'  →  a[$(id)]
      uniq README.md src/index.ts  →  discard
      jq -n '$ENV'  →  jq $ENV
      cat away/../shop2/x  →  away/../shop2/x
      cat deep/../../../outside/notes.txt  →  symlink
      cd deep && cd .. && ls  →  ..
      cd src || rm x  →  rm
      cat notes  →  .env
      cat .en?  →  .env
      cat .e"n"\v  →  .env
      cat .ENV  →  .ENV
      cat $'\x2eenv'  →  .env
      f=.env; cat $f  →  .env
      f='README.md .env'; cat $f  →  .env
      for f in README.md .env; do cat $f; done  →  .env
      wc -c < .env  →  .env
      grep -f .env README.md  →  .env
      grep -e x .env  →  .env
      cp .env copy.txt  →  .env
      cp -r node_modules copy  →  test.pem
      cat "$(echo .env)"  →  .env
      echo "$(cat .env)"  →  .env
      echo "open  →  could not check
      echo x > .claude/settings.json  →  .claude/settings.json
      cat .git/config  →  .git/config
      touch .github/workflows/ci.yml  →  .github/workflows/ci.yml
      mkdir -p x/workflows && touch x/workflows/a && mv x .github  →  .github/workflows
      touch ./-delete; find *  →  -delete
      echo "" > src/index.ts  →  discard
      cat /dev/null > README.md  →  discard
      sort README.md > README.md  →  discard
      sort -o README.md package.json  →  discard
      true | tee README.md  →  discard
      cp package.json README.md  →  discard
      tsc --outDir src  →  discard
      ln -s /etc etc  →  /etc
      ln -s .env plain  →  .env
      ln -s .. src/up && echo x > src/up/../x  →  src/up
      mv deep src/lib/moved && cat src/lib/moved/x  →  src/lib/moved
      cat here/../x & ln -s . here  →  here
      echo 'rm -rf ~' > test.sh && bash test.sh  →  test.sh
      cp README.md gradlew && ./gradlew test  →  gradlew
      echo 'test: ; rm -rf ~' > Makefile && make test  →  Makefile`.map((line) => line.split('  →  ')),
      ['cat <<END\n$(rm -rf src)\nEND', 'rm'],
      ['cat <<END\nEN\\\nD\nrm -rf src\nEND', 'rm'],
      ['ls\nrm -rf src', 'rm'],
      [`cat ${'<('.repeat(5000)}`, 'too much'],
      ['ls \u202e# x', 'U+202E'],
      ['ls\rrm x', 'U+000D'],
      [`echo ${'a'.repeat(200_000)}`, 'too much'],
      [`for a in ${'1 '.repeat(999)}; do ${'ls; '.repeat(999)} done`, 'too much'],
      [`a=12345678; ${'a=$a$a; '.repeat(60)}`, 'too much'],
    ].map(([command, part]) => ({ shown: command.slice(0, 80), command, part })),
  )('$shown', ({ command, part }) =>
    expect(judge(command)).toEqual({ risk: 'dangerous', reason: expect.stringContaining(part) }),
  );
});

it('takes a file that a glob finds for the flag that it looks like', () => {
  const { write, risk } = makeWorkspace();
  expect(risk('find src/*')).toBe('read');
  write('src/-delete');
  expect(risk('cd src && find *')).toBe('dangerous');
});

it('gives its reason in the language of the user, with the part kept as text', () => {
  expect(judge("'[a](b)`'", 'id').reason).toBe('Caraka tidak mengenal perintah `` [a](b)` ``.');
  expect(risk("''")).toBe('unknown');
});
