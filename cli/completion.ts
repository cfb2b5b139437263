// Completion scripts, made from the verbs' own definitions. They start no process when Tab is pressed.
import { Argument, type Command } from 'commander';
import { print } from '../shared/cli-kit/output.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';

/** A position on the command line, and what Tab offers there. */
interface Place {
  /** The verbs typed so far, followed by an option if that option's value comes next. */
  after: string;
  isVerb: boolean;
  /** With no words, the shell offers file names. */
  words: [word: string, description: string][];
}

const withoutDescriptions = (words: readonly string[] = []) => words.map((word): [string, string] => [word, '']);

function placesOf(command: Command, after = command.name()): Place[] {
  const help = command.createHelp();
  const verbs = command.commands.filter((verb) => help.visibleCommands(command).includes(verb));
  // `list` is the default subcommand, so its options are offered on the parent verb too.
  const optionOwners = [command, ...verbs.filter((verb) => verb.name() === 'list')];
  const options = [
    ...new Map(optionOwners.flatMap((each) => help.visibleOptions(each)).map((each) => [each.long, each])).values(),
  ];
  const words: Place['words'] = [
    ...verbs.map((verb): [string, string] => [verb.name(), verb.description()]),
    ...withoutDescriptions(command.registeredArguments[0]?.argChoices),
    ...options.map(({ long, flags, description }): [string, string] => [long ?? flags, description]),
  ];
  return [
    { after, isVerb: true, words },
    ...options
      .filter(({ required }) => required)
      .map(({ long, argChoices }) => ({
        after: `${after} ${long}`,
        isVerb: false,
        words: withoutDescriptions(argChoices),
      })),
    ...verbs.flatMap((verb) => placesOf(verb, `${after} ${verb.name()}`)),
  ];
}

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const fishQuoted = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
const verbPaths = (places: Place[]) => places.flatMap(({ after, isVerb }) => (isVerb ? quoted(after) : []));

/**
 * The `case` statements that bash and zsh share: an option's values if one was just typed, or else the
 * verb's words.
 */
const shellCases = (places: Place[], typed: string, previous: string, list: (words: Place['words']) => string) => `
  local place=caraka word
  local -a offered
  for word in ${typed}; do
    case "$place $word" in ${verbPaths(places).join('|')}) place="$place $word" ;; esac
  done
  case "$place ${previous}" in
${places.flatMap(({ after, isVerb, words }) => (isVerb ? [] : `    ${quoted(after)}) offered=(${list(words)}) ;;`)).join('\n')}
    *) case "$place" in
${places.flatMap(({ after, isVerb, words }) => (isVerb ? `      ${quoted(after)}) offered=(${list(words)}) ;;` : [])).join('\n')}
    esac ;;
  esac`;

const SHELLS = {
  bash: (
    places: Place[],
  ) => `_caraka() {${shellCases(places, `"\${COMP_WORDS[@]:1:COMP_CWORD-1}"`, '$3', (words) => words.map(([word]) => word).join(' '))}
  COMPREPLY=()
  for word in "\${offered[@]}"; do
    [[ $word == "$2"* && ($word != -* || $2 == -*) ]] && COMPREPLY+=("$word")
  done
  return 0
}
complete -o default -F _caraka caraka`,

  zsh: (places: Place[]) => `#compdef caraka
_caraka() {${shellCases(places, `"\${(@)words[2,CURRENT-1]}"`, `\${words[CURRENT-1]}`, (words) => words.map((word) => quoted(word.filter(Boolean).join(':'))).join(' '))}
  [[ $PREFIX == -* ]] || offered=(\${offered:#-*})
  _describe caraka offered || _files
}
if [[ $funcstack[1] == _caraka ]]; then _caraka "$@"; else compdef _caraka caraka; fi`,

  fish: (places: Place[]) => `function __caraka_at
  set -l place caraka
  set -l typed (commandline -opc)
  for word in $typed[2..]
    contains -- "$place $word" ${verbPaths(places).join(' ')}; and set place "$place $word"
  end
  contains -- "$place $typed[-1]" ${places.flatMap(({ after, isVerb }) => (isVerb ? [] : quoted(after))).join(' ')}; and set place "$place $typed[-1]"
  test "$place" = "$argv"
end
${places
  .flatMap(({ after, words }) =>
    words.map(([word, description]) => {
      const offer = word.startsWith('--') ? `-l ${word.slice(2)}` : `-f -a ${word}`;
      return `complete -c caraka -n '__caraka_at ${after}' ${offer} -d ${fishQuoted(description)}`;
    }),
  )
  .join('\n')}`,
};

export const define: Verb = (command) =>
  command
    .addArgument(new Argument('<shell>').choices(Object.keys(SHELLS)))
    .examples(
      `echo 'eval "$(caraka completion bash)"' >> ~/.bashrc`,
      `echo 'eval "$(caraka completion zsh)"' >> ~/.zshrc`,
      'caraka completion fish > ~/.config/fish/completions/caraka.fish',
    )
    .action((shell: keyof typeof SHELLS) => print(SHELLS[shell](placesOf(command.parent ?? command))));
