import assert from 'node:assert/strict';
import { bash, commit, edit, type Job, packageJson, read, together } from './job.ts';

const CART = `import { discountOf } from './discounts.js';

export function total(items, code) {
  const subtotal = items.reduce((sum, item) => sum + item.price * item.quantity, 0);
  return subtotal - discountOf(code, subtotal);
}
`;

const DISCOUNTS = `const PERCENT_BY_CODE = { SPRING: 15, STAFF: 30 };

export function discountOf(code, subtotal) {
  const percent = PERCENT_BY_CODE[code] ?? 0;
  return (subtotal * percent) / 100;
}
`;

const CART_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds up the items', () => {
  assert.equal(total([{ price: 500, quantity: 2 }]), 1000);
});

test('applies a discount code', () => {
  assert.equal(total([{ price: 1000, quantity: 1 }], 'STAFF'), 700);
});
`;

const NEW_TEST = `test('charges whole cents', () => {
  assert.equal(total([{ price: 999, quantity: 1 }], 'SPRING'), 849);
});

`;

const PRINT_TOTAL = `node -e "import('./src/cart.js').then(m => console.log(m.total([{price: 999, quantity: 1}], 'SPRING')))"`;

export const bugFix: Job = {
  name: 'A bug fix in JavaScript',
  request: 'Checkout fails with the SPRING code, because the total is not a whole number of cents. Fix it.',
  files: {
    'package.json': packageJson({
      name: 'shop',
      scripts: { test: 'node --test', lint: 'node --check src/cart.js && node --check src/discounts.js' },
    }),
    '.gitignore': 'node_modules/\n.env\n',
    'CHANGELOG.md': '# Changelog\n\n## Unreleased\n',
    'src/cart.js': CART,
    'src/discounts.js': DISCOUNTS,
    'test/cart.test.js': CART_TEST,
  },
  untracked: { '.env': 'PAYMENT_KEY=made-up-payment-key\n' },
  steps: (root) => [
    together(
      bash('Show the state and recent history', 'git status && git log --oneline -5'),
      bash('Find where discounts are applied', 'grep -rn -i "discount" --include="*.js" . | grep -v node_modules'),
    ),
    together(read(`${root}/src/cart.js`), read(`${root}/src/discounts.js`), read(`${root}/test/cart.test.js`)),
    bash('Run the tests', 'npm test 2>&1 | tail -20', { prints: 'pass 2' }),
    bash('Reproduce the bug', PRINT_TOTAL, { prints: '849.15' }),
    bash('Create a branch', 'git checkout -b fix/whole-cents'),
    edit(`${root}/test/cart.test.js`, "test('applies a discount code'", `${NEW_TEST}test('applies a discount code'`),
    bash('Confirm that the new test fails', 'node --test test/cart.test.js', { fails: true, prints: 'fail 1' }),
    edit(`${root}/src/discounts.js`, '(subtotal * percent) / 100', 'Math.round((subtotal * percent) / 100)'),
    bash('Run the tests again', `cd ${root} && npm test 2>&1 | grep -E "(pass|fail) [0-9]+"`, { prints: 'pass 3' }),
    bash(
      'Check every price up to 50.00',
      `node --input-type=module <<'EOF'
import { total } from './src/cart.js';
let bad = 0;
for (let price = 1; price <= 5000; price++) if (!Number.isInteger(total([{ price, quantity: 3 }], 'SPRING'))) bad++;
console.log('fractional totals: ' + bad);
EOF`,
      { prints: 'fractional totals: 0' },
    ),
    bash('Lint', 'npm run lint'),
    bash('Add a changelog entry', `printf '\\n- Round discounts to whole cents.\\n' >> CHANGELOG.md`),
    bash('Review the change', 'git diff --stat && git diff src/', { prints: 'Math.round' }),
    bash('Commit', `git add -A && ${commit('Round discounts to whole cents\n\nA 15% discount left part of a cent.')}`),
  ],
  check(sh) {
    assert.equal(sh(PRINT_TOTAL), '849');
    assert.equal(sh('git show --name-only --format= HEAD'), 'CHANGELOG.md\nsrc/discounts.js\ntest/cart.test.js');
    assert.equal(sh('git status --short --branch'), '## fix/whole-cents');
  },
};
