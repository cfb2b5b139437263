export const sql = ``;

export const events = {};
