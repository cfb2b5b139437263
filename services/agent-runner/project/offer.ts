// Describes the repository's hooks, MCP servers and helper commands that are not turned on, so that the gateway can
// offer them to the operator.
import { fence, code as inlineCode, lines, paragraphs } from '../../../shared/markdown/write.ts';
import { countCode } from '../../../shared/presets/setup.ts';
import { setupTexts } from '../../../shared/presets/setup-texts.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { makeVisible } from '../base/visible.ts';
import { inspectSetup, type ProjectSite } from './code.ts';
import { projectTexts } from './texts.ts';

export function describeLeftOutCode({ config, scrubber }: Service, site: ProjectSite) {
  const leftOut = inspectSetup(site)?.leftOut;
  if (!leftOut) return undefined;
  const { code, files, digest } = leftOut;
  const texts = projectTexts[config.language];
  const sanitize = (text: string) => makeVisible(scrubber.scrub(text));
  const entry = (heading: string, value: unknown) =>
    lines(heading, fence(sanitize(typeof value === 'string' ? value : JSON.stringify(value, null, 1))));
  const markdown = paragraphs(
    ...code.hooks.map(({ event, matcher, command, args = [] }) =>
      entry(
        event === 'UserPromptSubmit'
          ? texts.messageHook
          : texts.hook(event === 'PreToolUse', sanitize(matcher.replace(/^\*$/, ''))),
        [command, ...args].join(' '),
      ),
    ),
    ...Object.entries(code.servers).map(([name, server]) => entry(texts.server(sanitize(name)), server)),
    ...Object.entries(code.helpers).map(([name, command]) => entry(texts.helper(name), command)),
    files.length > 0 && `${texts.coveredFiles} ${files.map((name) => inlineCode(sanitize(name))).join(', ')}`,
  );
  const summary = setupTexts[config.language].summary(countCode(code));
  return { digest, summary, markdown, leavesSandbox: Boolean(site.sandbox) };
}
