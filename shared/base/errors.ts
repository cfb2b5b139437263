/** A problem that the user must fix. Its message names the cause and the next step, so no stack is shown. */
export class SetupError extends Error {}

/** The exit code for a SetupError. pm2 does not restart a service that exits with it. */
export const EXIT_SETUP = 78;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
