import type { Module } from '../../kernel/context.ts';

export const projectCode: Module = {};
