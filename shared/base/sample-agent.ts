/** The id of the bundled stand-in, which only demonstrates the bridge and can do no real task. */
export const SAMPLE_AGENT_ID = 'sample';
