// Has real Claude Code carry out a job, for a person on the fake phone who allows every card.
import { execSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { offline } from '../../e2e/agents/claude.ts';
import { AGENTS } from '../../e2e/agents/install.ts';
import { type Bridge, startBridge } from '../bridge.ts';
import { type Model, startModel } from '../fakes/model.ts';
import { startRegistry } from '../fakes/registry.ts';
import { SLUG_PACKAGE } from './feature.ts';
import type { Job, Step } from './job.ts';

const LAST_WORDS = 'The job is finished.';
const STEP_TIMEOUT_MS = 180_000;

/** Allows each card once, until the agent's answer arrives. Returns the cards' texts. */
async function allowEveryCard({ owner, until }: Bridge) {
  const textsById = new Map<number, string>();
  const isNewCard = ({ id, buttons }) => !textsById.has(id) && buttons.some(({ text }) => text.includes('Reject'));
  const nextMessage = () => owner.news().find((message) => isNewCard(message) || message.text.includes(LAST_WORDS));
  for (;;) {
    const message = await until('a card or the answer', nextMessage, { timeoutMs: STEP_TIMEOUT_MS });
    if (!isNewCard(message)) return [...textsById.values()];
    textsById.set(message.id, message.text);
    owner.tap(message, message.buttons[0].text);
  }
}

/** Describes each call that did not end as its step expects, going by the results that the model was sent. */
function failuresOf(steps: Step[], model: Model) {
  const { messages } = model.requests.findLast(({ tools }) => tools?.length);
  const blocks = messages.flatMap(({ content }) => content);
  const uses = blocks.filter(({ type }) => type === 'tool_use');
  return steps
    .flatMap((step) => step.tools ?? step)
    .flatMap(({ tool, input, fails = false, prints = '' }, index) => {
      const result = blocks.find((block) => block.type === 'tool_result' && block.tool_use_id === uses[index]?.id);
      const output = JSON.stringify(result?.content ?? 'no result');
      if (result && Boolean(result.is_error) === fails && output.includes(prints)) return [];
      return `${tool} "${input.description ?? input.file_path}": ${output.slice(0, 600)}`;
    });
}

/** Starts a bridge with the job's repository as its workspace. The registry's host is already granted there. */
export async function prepareJob(job: Job, { sandbox }: { sandbox: boolean }) {
  const model = await startModel();
  const registry = await startRegistry(SLUG_PACKAGE);
  const bridge = await startBridge({
    workspaces: [{ slug: 'shop', agent: 'claude-code', files: job.files, sandbox, allow: { hosts: [registry.host] } }],
    env: { ...offline(model), ...registry.env },
    prepare: (home) => symlinkSync(AGENTS, home.agents),
  });
  const root = bridge.workspaces[0].path;
  for (const [name, content] of Object.entries(job.untracked ?? {})) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }

  return {
    bridge,
    steps: job.steps(root),
    /** Runs a command in the workspace, outside any sandbox, and returns what it printed. */
    sh: (command: string) =>
      execSync(command, { cwd: root, env: bridge.home.env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    /** Sends the job's request, and has the model answer it with `steps`. */
    async run(steps: Step[]) {
      bridge.owner.say(`${job.request} ${model.script([...steps, { text: LAST_WORDS }]).prompt}`);
      const cards = await allowEveryCard(bridge);
      return { cards, failures: failuresOf(steps, model) };
    },
    async [Symbol.asyncDispose]() {
      await bridge.stop('agent-runner');
      await Promise.all([bridge.close(), model.close(), registry.close()]);
    },
  };
}
