import type { Module } from '../../kernel/context.ts';

export const config: Module = {};
