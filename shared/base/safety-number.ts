/** Lays a safety number out as chat apps do, with four groups in each row, so that the two are easy to compare. */
export const rowsOfSafetyNumber = (safetyNumber: string) => safetyNumber.match(/\S+(?: +\S+){0,3}/g) ?? [];
