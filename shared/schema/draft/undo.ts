export const SQL = ``;

export const EVENTS = {};
