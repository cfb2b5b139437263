/** Something that the user must put right. Its message names the cause and the next step, and needs no stack. */
export class SetupError extends Error {}

/** The exit code for a SetupError. pm2 does not restart a service that exits with it. */
export const EXIT_SETUP = 78;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
