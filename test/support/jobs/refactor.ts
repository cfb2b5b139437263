import assert from 'node:assert/strict';
import { bash, commit, edit, type Job, read, together, write } from './job.ts';

const PARSE_AMOUNT = `def parse_amt(text):
    return int(Decimal(text.replace(",", "")) * 100)
`;

const moduleWith = (body: string) => `from decimal import Decimal\n\n\n${PARSE_AMOUNT}\n\n${body}`;

const INVOICES = moduleWith(`def invoice_total(lines):
    return sum(parse_amt(line) for line in lines)
`);

const REFUNDS = moduleWith(`def refund(paid, fee):
    return max(0, parse_amt(paid) - parse_amt(fee))
`);

const LEDGER_TEST = `import unittest

from ledger.invoices import invoice_total
from ledger.refunds import refund


class LedgerTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(invoice_total(["1,000.50", "2"]), 100250)

    def test_refund(self):
        self.assertEqual(refund("10", "0.30"), 970)
`;

const MONEY_TEST = `import unittest

from ledger.money import parse_cents


class MoneyTest(unittest.TestCase):
    def test_thousands(self):
        self.assertEqual(parse_cents("1,234.56"), 123456)
`;

const FIND_DUPLICATES = `python3 - <<'EOF'
import ast, collections, pathlib
seen = collections.defaultdict(list)
for path in sorted(pathlib.Path("ledger").glob("*.py")):
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.FunctionDef):
            seen[ast.dump(node)].append(path.name + ":" + node.name)
print("duplicates:", [names for names in seen.values() if len(names) > 1])
EOF`;

export const refactor: Job = {
  name: 'A refactoring in Python',
  request: 'The code that parses amounts is duplicated. Move it into one module, give it a better name and test it.',
  files: {
    '.gitignore': '__pycache__/\n*.pyc\n',
    'pyproject.toml': '[project]\nname = "ledger"\nversion = "0.3.0"\n',
    'ledger/__init__.py': '',
    'ledger/invoices.py': INVOICES,
    'ledger/refunds.py': REFUNDS,
    'tests/__init__.py': '',
    'tests/test_ledger.py': LEDGER_TEST,
  },
  steps: (root) => [
    together(
      bash('List the Python files', 'find . -name "*.py" -not -path "./.git/*" | xargs wc -l'),
      bash('Find the uses', 'grep -rn "parse_amt" .  --include=*.py'),
    ),
    together(read(`${root}/ledger/invoices.py`), read(`${root}/ledger/refunds.py`)),
    bash('Run the tests first', 'python3 --version && python3 -m unittest -v 2>&1 | tail -8', { prints: 'OK' }),
    bash('Confirm that the copies are identical', FIND_DUPLICATES, { prints: 'refunds.py:parse_amt' }),
    write(`${root}/ledger/money.py`, `from decimal import Decimal\n\n\n${PARSE_AMOUNT}`),
    ...['invoices', 'refunds'].map((name) =>
      edit(
        `${root}/ledger/${name}.py`,
        `from decimal import Decimal\n\n\n${PARSE_AMOUNT}`,
        'from ledger.money import parse_amt\n',
      ),
    ),
    bash(
      'Rename the function everywhere',
      `grep -rl parse_amt --include='*.py' . | xargs sed -i.bak 's/parse_amt/parse_cents/g' && rm ledger/*.bak`,
    ),
    bash('Add tests for the new module', `cat > tests/test_money.py <<'EOF'\n${MONEY_TEST}EOF`),
    bash('Run the new tests', 'PYTHONPATH=. python3 -m unittest tests.test_money', { prints: 'Ran 1 test' }),
    bash(
      'Check that each module imports alone',
      'for m in money invoices refunds; do python3 -c "import ledger.$m" && echo "$m ok"; done',
      { prints: 'refunds ok' },
    ),
    bash('Compile and run everything', 'python3 -m compileall -q ledger tests && python3 -m unittest discover', {
      prints: 'Ran 3 tests',
    }),
    bash('Remove the caches', 'find . -name __pycache__ -type d -prune -exec rm -rf {} +'),
    bash('Commit', `git add ledger tests && ${commit('Parse amounts in one place')} && git show --stat HEAD`),
  ],
  check(sh) {
    assert.equal(sh('git grep -l "def parse_" HEAD'), 'HEAD:ledger/money.py');
    assert.match(sh('python3 -B -m unittest 2>&1'), /Ran 3 tests.*OK/s);
    assert.equal(sh('git status --short'), '');
  },
};
