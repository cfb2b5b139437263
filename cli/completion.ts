// Completion scripts, made from the verbs' own definitions. They start no process when Tab is pressed.
import { Argument, type Command } from 'commander';
import { print } from '../shared/cli-kit/output.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';

/** A position on the command line, and what Tab offers there. */
interface CompletionPosition {
  /**
   * The words before the cursor, such as `caraka audit`, or `caraka init --language` when completing an option's value.
   */
  precedingWords: string;
  endsWithVerb: boolean;
  /** The completions to offer. If there are none, the shell offers file names. */
  words: [word: string, description: string][];
}

const withEmptyDescriptions = (words: readonly string[] = []) => words.map((word): [string, string] => [word, '']);

function listCompletionPositions(command: Command, precedingWords = command.name()): CompletionPosition[] {
  const help = command.createHelp();
  const verbs = command.commands.filter((verb) => help.visibleCommands(command).includes(verb));
  // `list` is the default subcommand, so offer its options after the parent too, as in `caraka audit --json`.
  const commandsWithOptions = [command, ...verbs.filter((verb) => verb.name() === 'list')];
  const options = [
    ...new Map(
      commandsWithOptions.flatMap((item) => help.visibleOptions(item)).map((item) => [item.long, item]),
    ).values(),
  ];
  const words: CompletionPosition['words'] = [
    ...verbs.map((verb): [string, string] => [verb.name(), verb.description()]),
    ...withEmptyDescriptions(command.registeredArguments[0]?.argChoices),
    ...options.map(({ long, flags, description }): [string, string] => [long ?? flags, description]),
  ];
  return [
    { precedingWords, endsWithVerb: true, words },
    ...options
      .filter(({ required }) => required)
      .map(({ long, argChoices }) => ({
        precedingWords: `${precedingWords} ${long}`,
        endsWithVerb: false,
        words: withEmptyDescriptions(argChoices),
      })),
    ...verbs.flatMap((verb) => listCompletionPositions(verb, `${precedingWords} ${verb.name()}`)),
  ];
}

const quoteForShell = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const quoteForFish = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
const quotedVerbSequences = (positions: CompletionPosition[]) =>
  positions.flatMap(({ precedingWords, endsWithVerb }) => (endsWithVerb ? quoteForShell(precedingWords) : []));

/**
 * Builds the shell code that bash and zsh share. It offers an option's values right after that option, and otherwise
 * the current verb's subcommands and options.
 */
const buildShellCases = (
  positions: CompletionPosition[],
  typedWords: string,
  previousWord: string,
  formatWords: (words: CompletionPosition['words']) => string,
) => `
  local place=caraka word
  local -a offered
  for word in ${typedWords}; do
    case "$place $word" in ${quotedVerbSequences(positions).join('|')}) place="$place $word" ;; esac
  done
  case "$place ${previousWord}" in
${positions.flatMap(({ precedingWords, endsWithVerb, words }) => (endsWithVerb ? [] : `    ${quoteForShell(precedingWords)}) offered=(${formatWords(words)}) ;;`)).join('\n')}
    *) case "$place" in
${positions.flatMap(({ precedingWords, endsWithVerb, words }) => (endsWithVerb ? `      ${quoteForShell(precedingWords)}) offered=(${formatWords(words)}) ;;` : [])).join('\n')}
    esac ;;
  esac`;

const SCRIPT_BY_SHELL = {
  bash: (
    positions: CompletionPosition[],
  ) => `_caraka() {${buildShellCases(positions, `"\${COMP_WORDS[@]:1:COMP_CWORD-1}"`, '$3', (words) => words.map(([word]) => word).join(' '))}
  COMPREPLY=()
  for word in "\${offered[@]}"; do
    [[ $word == "$2"* && ($word != -* || $2 == -*) ]] && COMPREPLY+=("$word")
  done
  return 0
}
complete -o default -F _caraka caraka`,

  zsh: (positions: CompletionPosition[]) => `#compdef caraka
_caraka() {${buildShellCases(positions, `"\${(@)words[2,CURRENT-1]}"`, `\${words[CURRENT-1]}`, (words) => words.map((word) => quoteForShell(word.filter(Boolean).join(':'))).join(' '))}
  [[ $PREFIX == -* ]] || offered=(\${offered:#-*})
  _describe caraka offered || _files
}
if [[ $funcstack[1] == _caraka ]]; then _caraka "$@"; else compdef _caraka caraka; fi`,

  fish: (positions: CompletionPosition[]) => `function __caraka_at
  set -l place caraka
  set -l typed (commandline -opc)
  for word in $typed[2..]
    contains -- "$place $word" ${quotedVerbSequences(positions).join(' ')}; and set place "$place $word"
  end
  contains -- "$place $typed[-1]" ${positions.flatMap(({ precedingWords, endsWithVerb }) => (endsWithVerb ? [] : quoteForShell(precedingWords))).join(' ')}; and set place "$place $typed[-1]"
  test "$place" = "$argv"
end
${positions
  .flatMap(({ precedingWords, words }) =>
    words.map(([word, description]) => {
      const fishFlags = word.startsWith('--') ? `-l ${word.slice(2)}` : `-f -a ${word}`;
      return `complete -c caraka -n '__caraka_at ${precedingWords}' ${fishFlags} -d ${quoteForFish(description)}`;
    }),
  )
  .join('\n')}`,
};

export const defineVerb: Verb = (command) =>
  command
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPT_BY_SHELL)))
    .examples(
      `echo 'eval "$(caraka completion bash)"' >> ~/.bashrc`,
      `echo 'eval "$(caraka completion zsh)"' >> ~/.zshrc`,
      'caraka completion fish > ~/.config/fish/completions/caraka.fish',
    )
    .action((shell: keyof typeof SCRIPT_BY_SHELL) =>
      print(SCRIPT_BY_SHELL[shell](listCompletionPositions(command.parent ?? command))),
    );
