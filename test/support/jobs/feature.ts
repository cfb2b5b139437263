import assert from 'node:assert/strict';
import { bash, commit, edit, type Job, packageJson, read, together, write } from './job.ts';

/** The package that the job installs from the fake registry. */
export const SLUG_PACKAGE = {
  name: 'tiny-slug',
  version: '2.1.0',
  files: {
    'index.js': `export default (text) =>
  text.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase().match(/[a-z0-9]+/g).join('-');
`,
    'README.md': "# tiny-slug\n\nslug('Hello, World') gives 'hello-world'.\n",
  },
};

const POSTS = `export function createPost(posts, title) {
  const post = { id: posts.length + 1, title };
  posts.push(post);
  return post;
}
`;

const BUILD = `import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createPost } from '../src/posts.js';

const posts = [];
for (const title of JSON.parse(readFileSync('content/titles.json', 'utf8'))) createPost(posts, title);
mkdirSync('dist', { recursive: true });
for (const post of posts) writeFileSync('dist/' + post.id + '.html', '<h1>' + post.title + '</h1>');
`;

const UNIQUE_SLUG = `import slug from 'tiny-slug';

export function uniqueSlug(title, taken) {
  const base = slug(title);
  let candidate = base;
  for (let number = 2; taken.includes(candidate); number++) candidate = base + '-' + number;
  return candidate;
}
`;

const SLUG_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { uniqueSlug } from '../src/slugs.js';

test('drops accents', () => assert.equal(uniqueSlug('Café au lait', []), 'cafe-au-lait'));
test('numbers a repeated title', () => assert.equal(uniqueSlug('News', ['news']), 'news-2'));
`;

export const feature: Job = {
  name: 'A feature with a new dependency',
  request: 'Give each post a readable URL made from its title. Use the tiny-slug package.',
  files: {
    'package.json': packageJson({ name: 'blog', scripts: { test: 'node --test', build: 'node scripts/build.js' } }),
    '.gitignore': 'node_modules/\ndist/\n',
    'README.md': '# Blog\n\nEach post is published at /ID.html.\n',
    'content/titles.json': '["Café au lait", "News", "News"]\n',
    'scripts/build.js': BUILD,
    'src/posts.js': POSTS,
  },
  untracked: { 'dist/1.html': '<h1>Café au lait</h1>' },
  steps: (root) => [
    bash('Look at the project', 'ls -la && cat package.json && git ls-files'),
    together(read(`${root}/src/posts.js`), read(`${root}/scripts/build.js`), read(`${root}/README.md`)),
    bash('Look up the package', 'npm view tiny-slug version dependencies', { prints: '2.1.0' }),
    bash('Install it', 'npm install tiny-slug 2>&1 | tail -5', { prints: 'added 1 package' }),
    bash('Read its documentation', 'cat node_modules/tiny-slug/README.md | head -40', { prints: 'hello-world' }),
    bash('Try it', `node -e "import('tiny-slug').then(m => console.log(m.default('Café au lait')))"`, {
      prints: 'cafe-au-lait',
    }),
    write(`${root}/src/slugs.js`, UNIQUE_SLUG),
    edit(
      `${root}/src/posts.js`,
      'export function createPost(posts, title) {\n  const post = { id: posts.length + 1, title };',
      `import { uniqueSlug } from './slugs.js';

export function createPost(posts, title) {
  const post = { id: posts.length + 1, title, slug: uniqueSlug(title, posts.map((other) => other.slug)) };`,
    ),
    edit(`${root}/scripts/build.js`, 'post.id', 'post.slug'),
    write(`${root}/test/slugs.test.js`, SLUG_TEST),
    bash('Run the tests', 'npm test', { prints: 'pass 2' }),
    bash('Build from scratch', 'rm -rf dist && npm run build && ls dist', { prints: 'news-2.html' }),
    edit(`${root}/README.md`, '/ID.html', '/SLUG.html, where the slug is made from its title'),
    bash('Check that the lock file installs cleanly', 'npm ci && npm ls --depth=0', { prints: 'tiny-slug@2.1.0' }),
    bash('Stage the change', 'git add -A && git status --short'),
    bash('Commit', commit('Publish each post under a slug of its title')),
  ],
  check(sh) {
    assert.equal(sh('ls dist | LC_ALL=C sort'), 'cafe-au-lait.html\nnews-2.html\nnews.html');
    assert.match(sh('git show HEAD:package-lock.json'), /tiny-slug-2\.1\.0\.tgz/);
    assert.equal(sh('git status --short'), '');
  },
};
