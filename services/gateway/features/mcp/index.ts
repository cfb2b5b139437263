// MCP: messages between the operator and agents outside Caraka, through `caraka mcp`.
import type { Module } from '../../kernel/context.ts';
import { endMailReservation, inboxCommand, reserveMailForCall } from './mailbox.ts';
import {
  endQuestion,
  mcpChoice,
  questionOutcomeForCall,
  receiveNotice,
  receiveQuestion,
  reportUncollectedAnswer,
} from './messages.ts';

export const mcp: Module = {
  commands: [inboxCommand],
  requests: {
    'mcp.notify': receiveNotice,
    'mcp.ask': receiveQuestion,
    'mcp.outcome': (gw, _request, peer) => questionOutcomeForCall(gw, peer),
    'mcp.inbox': (gw, _request, peer) => reserveMailForCall(gw, peer),
    'mcp.done'(gw, done, peer) {
      endQuestion(gw, done, peer);
      endMailReservation(gw, done, peer);
    },
  },
  choices: [mcpChoice],
  timers: { unheard: reportUncollectedAnswer },
};
