// Usage lines for programs that read or change files. usage.ts explains the notation.

const contextFlags = '-A|-B|-C|--after-context|--before-context|--context|-m|--max-count=num';
const searchFlags = `${contextFlags} -e|--regexp=text+replacesOperand -f|--file=file+replacesOperand --color=?word
  --ignore-case --line-number --count --files-with-matches --files-without-match --fixed-strings --word-regexp
  --invert-match --only-matching --quiet --no-filename --with-filename --line-buffered --null`;

const psFlags = '--sort=psColumns --no-headers --forest -ww';

export const readCommandUsages = {
  echo: '+anyArguments',
  printf: '<printFormat> <text>...',
  'true|false|pwd|whoami|nproc': '-[P]',
  id: '-[gGnu]',
  uname: '-[amnoprsv]',
  'uptime|arch|sw_vers|lscpu': '',
  hostname: '-[fs]',
  free: '-[bghkm]',
  // With the BSD-style option `e`, ps prints each process's environment. ps also falls back to reading `-e` that way
  // when it cannot parse the other options. So each safe combination of options has its own usage line.
  ps: '-p|--pid|--ppid=fields -o=psColumns <psLetters>',
  'ps aux|-aux|-ax|-A|-ef': psFlags,
  'ps -e': `${psFlags} -o=psColumns`,
  'ps -eo|-Ao|-axo': `${psFlags} <psColumns>`,
  pgrep: '-[acfilnox] -u|-P=word <text>',
  lsof: '-[nPt] -i|-s=?text -p=fields <port>',
  'ss|netstat': '-[alnptu]',
  date: '-[uR] -I=?word <dateFormat>',
  'sleep|seq|exit': '<num>...',
  'which|type': '-[a] <word>...',
  set: '+needsOperand -[eux]+needsNoOperand -o=shellOption+needsNoOperand',
  'test|[': '-[defLnrswxz] <path>...',
  'basename|dirname': '<text>...',
  'realpath|readlink': '-[f] <path>...',

  ls: `-[1aAdFGghilnopRrSstU] --all --color=?word --sort=word --group-directories-first --time-style=word <path>...`,
  tree: '-[adfFhiCps] -L=num -I|-P=text --dirsfirst --gitignore --noreport --prune --du <path>...',
  stat: '-[L] -c|--format=text <path>...',
  du: '-[achkms] -d|--max-depth=num --exclude=text <path>...',
  df: '-[hHikPT] <text>...',
  find: `-name|-iname|-path|-ipath|-wholename|-regex|-iregex|-printf|-perm|-newermt=text -type=word -newer=path
    -maxdepth|-mindepth|-size|-mtime|-mmin=num -not -and -or -a -o -empty -prune -print -print0 -ls -quit -executable
    <path>...`,
  'fd|fdfind': `-[HIaFgips] --hidden --no-ignore --glob -e|--extension|-t|--type=word -E|--exclude=text
    -d|--max-depth=num <text> <path>...`,

  cat: '-[AbEensTtv] <file>...',
  'head|tail': '-# -[qv] -n|--lines|-c|--bytes=num <file>...',
  wc: '-[clLmw] --lines <file>...',
  nl: '-b|-n|-w|-v=word <file>...',
  'tac|rev|strings|md5sum|sha1sum|sha256sum|cksum': '<file>...',
  shasum: '-a=num <file>...',
  file: '-[bi] --mime --mime-type <file>...',
  xxd: '-l|-s|-c=num <file>',
  'od|hexdump': '-[bcCx] -n|-N=num <file>...',
  sort: '-[bdfghMnrsuV] -k=word -t=char -o=overwritten <file>...',
  uniq: '-[cdiu] <file> <overwritten>',
  cut: '-[s] -d=char -f|-c|-b=fields <file>...',
  tr: '-[cds] <text>...',
  paste: '-[s] -d=char <file>...',
  column: '-[t] -s=char <file>...',
  'comm|cmp': '-[123s] <file>...',
  diff: `+recursive+followsLinks -[abBciNqruwy] -U=num --brief --unified=?num --color=?word <searched>...`,
  sed: '-[Er] -n|--quiet+quiet -e|--expression=sed+replacesOperand -i|--in-place=?suffix+inPlace <sed> <file>...',
  awk: '-F=char <awk> <file>...',
  jq: '-[cCeMjnrRsS] --raw-output --compact-output --sort-keys --tab --indent=num <jq> <file>...',
  'grep|egrep|fgrep': `${searchFlags} -# -[abcEFGhHiIlLnoPqsvwxzZ] --extended-regexp -r|--recursive+recursive
    -R+recursive+followsLinks --include=include --exclude=exclude --exclude-dir=excludeFolder <text> <searched>...`,
  rg: `+recursive+skipsIgnored ${searchFlags} --color=word -[0abcFHiIlnNoPpqsSUvwx] --smart-case --case-sensitive
    --multiline --pcre2 --heading --no-heading --no-line-number --no-messages --column --json --stats --trim --vimgrep
    --count-matches --sort=word -M|--max-columns|-d|--max-depth=num -r|--replace=text -g|--glob=glob -T|--type-not=word
    -t|--type=word+searchesHidden --hidden+searchesHidden -u|--no-ignore+searchesAll -L|--follow+followsLinks
    --files+namesOnly+replacesOperand <text> <searched>...`,
  'node|python|python3|ruby|php|rg|jq|gh|docker --version': '',
  'node -v': '',
  // A fetch does not count as a plain read: the `url` type requires a grant on the host.
  curl: `-[fiILsSv] --fail --silent --show-error --location --head --compressed -m|--max-time|--connect-timeout|--retry=num
    -H|--header=acceptHeader -o|--output=overwritten +needsOperand <url>...`,

  // The programs below run a nested command, which is checked too.
  env: '+setsVariables+needsOperand <command>',
  'time|nice': '+needsOperand <command>',
  command: '<command>',
  'command -v': '<word>...',
  timeout: '-s|--signal=word -k|--kill-after=num <num> <command>',
  'bash|zsh -c|-lc': '<shell>',
};

export const changeCommandUsages = {
  mkdir: '-[pv] --parents <newFolder>...',
  rmdir: '-[v] <changed>...',
  touch: '<written>...',
  tee: '<overwritten>...',
  'tee -a|--append': '<written>...',
  cp: '+copy -[afinpRrv] <path>...',
  mv: '+move -[finv] <path>...',
  'ln -s': '+link <text>...',
  chmod: '<mode> <changed>...',
};
