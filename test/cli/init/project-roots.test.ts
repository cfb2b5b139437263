import { describe, expect, it } from 'vitest';
import { hasTerminal, KEYS, newUser } from './rig.ts';

describe.skipIf(!hasTerminal)('a workspace that has other repositories beside it', () => {
  it.each([
    [KEYS.enter, ['~/code']],
    ['n', undefined],
  ])('leads to an offer of its parent folder for /ws add, which saves the answer %j', async (keys, expected) => {
    const { init, script, inTerminal, folder, config } = await newUser();
    folder('code/wiki/.git');
    await init([...script.flags, '--agent', 'sample'], script);
    expect(config().projectRoots).toBeUndefined();
    const terminal = inTerminal(['init', '--workspace', folder('code/blog'), '--agent', 'sample', '--memory', 'local']);
    await terminal.answer(/repositories in ~\/code.*\/ws add/, keys);
    expect([(await terminal.ended).code, config().projectRoots]).toEqual([0, expected]);
  });
});
